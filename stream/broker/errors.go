package broker

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"syscall"

	"github.com/segmentio/kafka-go"

	"github.com/deadpan/deadpan/stream/payload"
)

// permanent marks an error that waiting cannot mend.
type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

var errNoAnswer = errors.New("the broker's answer left out what was asked")

// codeError turns a response's error code into an error.
func codeError(code int16) error {
	if code == 0 {
		return nil
	}
	return kafka.Error(code)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

func isType[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

// mendable reports whether the same request may succeed later.
func mendable(err error) bool {
	if isType[permanent](err) || errors.Is(err, payload.ErrRegistryRefused) || refusedByTLS(err) {
		return false
	}
	if code, ok := errors.AsType[kafka.Error](err); ok {
		return code.Temporary() || isAny(code, kafka.Unknown, kafka.ConcurrentTransactions, kafka.BrokerNotAvailable, kafka.ReplicaNotAvailable)
	}
	return true
}

func refusedByTLS(err error) bool {
	operation, ok := errors.AsType[*net.OpError](err)
	return ok && operation.Op == "remote error" || // how crypto/tls reports the peer's alert
		isType[*tls.CertificateVerificationError](err) || isType[tls.RecordHeaderError](err)
}

// Remedy says how an operator might mend err, or is empty.
func Remedy(err error) string {
	switch {
	case isType[*tls.CertificateVerificationError](err):
		return "name the cluster's certificate authority with --tls-ca, or the name on its certificate with --tls-server-name"
	case isType[tls.RecordHeaderError](err):
		return "this port does not speak TLS: use the TLS port, or drop the --tls flags"
	case refusedByTLS(err):
		return "give a client certificate that the cluster trusts, with --tls-cert and --tls-key"
	case errors.Is(err, kafka.SASLAuthenticationFailed):
		return "check the user name and password, or the OAuth client and its secret"
	case isAny(err, kafka.UnsupportedSASLMechanism, kafka.IllegalSASLState):
		return "set --sasl-mechanism to one that this port offers"
	case errors.Is(err, kafka.TopicAuthorizationFailed):
		return "grant this user Read on the input topics and Write on the others, and Create for --create-topics"
	case errors.Is(err, kafka.GroupAuthorizationFailed):
		return "grant this user Read on the group"
	case errors.Is(err, kafka.TransactionalIDAuthorizationFailed):
		return "grant this user Write on the transactional ids that start with the group's name"
	case errors.Is(err, kafka.InvalidSessionTimeout):
		return "keep --session-timeout within the broker's group.min.session.timeout.ms (6s by default) and group.max.session.timeout.ms"
	case errors.Is(err, errMissingTopic):
		return "check the name, create the topic, or pass --create-topics"
	case errors.Is(err, errNoPost):
		return "name the fields with --text-field and --id-field, or the registry with --schema-registry"
	case isAny(err, io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE):
		return "the broker closed the connection: check that --tls and --sasl-mechanism are what this port expects"
	case isType[*net.OpError](err):
		return "check --brokers, and that the broker's advertised.listeners can be reached from here"
	}
	return ""
}
