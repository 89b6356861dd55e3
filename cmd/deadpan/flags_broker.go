package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/broker"
)

// brokerFlags are shared by every command that talks to Kafka.
type brokerFlags struct {
	broker.Config
	passwordFile, clientSecretFile string
}

func addBrokerFlags(command *cobra.Command) *brokerFlags {
	b, flags := new(brokerFlags), command.Flags()
	flags.StringSliceVar(&b.Brokers, "brokers", nil, "Kafka brokers, as `host:port`,...")
	flags.StringVar(&b.ClientID, "client-id", "deadpan", "`name` in the brokers' logs and quotas")
	flags.DurationVar(&b.ConnectTimeout, "connect-timeout", 15*time.Second, "how long to wait for Kafka at the start; 0 waits for ever")
	flags.BoolVar(&b.TLS.Enabled, "tls", false, "encrypt connections to Kafka; the other --tls flags imply it")
	flags.StringVar(&b.TLS.CAFile, "tls-ca", "", "PEM `file` of the authorities to trust (default: the system's)")
	flags.StringVar(&b.TLS.CertFile, "tls-cert", "", "PEM `file` with a client certificate, for mutual TLS")
	flags.StringVar(&b.TLS.KeyFile, "tls-key", "", "PEM `file` with that certificate's key")
	flags.StringVar(&b.TLS.ServerName, "tls-server-name", "", "`name` expected on the brokers' certificates (default: their host)")
	flags.BoolVar(&b.TLS.SkipVerify, "tls-skip-verify", false, "accept any certificate, which lets others read and alter the traffic")
	flags.StringVar(&b.SASL.Mechanism, "sasl-mechanism", "", "`login`: plain, scram-sha-256, scram-sha-512 or oauthbearer")
	flags.StringVar(&b.SASL.Username, "sasl-username", "", "user `name` for plain and scram")
	flags.StringVar(&b.passwordFile, "sasl-password-file", "", "`file` with the password (default: the variable DEADPAN_SASL_PASSWORD)")
	flags.StringVar(&b.SASL.OAuth.TokenURL, "oauth-token-url", "", "token endpoint's `URL`, for oauthbearer")
	flags.StringVar(&b.SASL.OAuth.ClientID, "oauth-client-id", "", "OAuth client's `id`")
	flags.StringVar(&b.clientSecretFile, "oauth-client-secret-file", "", "`file` with that client's secret (default: the variable DEADPAN_OAUTH_CLIENT_SECRET)")
	flags.StringSliceVar(&b.SASL.OAuth.Scopes, "oauth-scope", nil, "`scopes` to ask for")
	flags.StringToStringVar(&b.SASL.OAuth.Extensions, "oauth-extension", nil, "`key=value` pairs sent to the broker with the token")
	return b
}

// beBrief shortens the wait for Kafka, for a command that someone is watching.
func (b *brokerFlags) beBrief(command *cobra.Command) *brokerFlags {
	b.ConnectTimeout = 5 * time.Second
	command.Flag("connect-timeout").DefValue = b.ConnectTimeout.String()
	return b
}

// client does not connect yet. The caller closes it.
func (b *brokerFlags) client(command *cobra.Command) (*broker.Client, error) {
	config := b.Config
	config.Log = newLogger(command)
	var passwordErr, secretErr error
	config.SASL.Password, passwordErr = readSecret(b.passwordFile, "DEADPAN_SASL_PASSWORD")
	config.SASL.OAuth.ClientSecret, secretErr = readSecret(b.clientSecretFile, "DEADPAN_OAUTH_CLIENT_SECRET")
	if err := errors.Join(passwordErr, secretErr); err != nil {
		return nil, statusError{err, exitUsage}
	}
	client, err := broker.NewClient(config)
	if err != nil {
		return nil, statusError{err, exitUsage}
	}
	return client, nil
}

// readSecret reads a file if one is named, else a variable. No flag takes a
// secret itself, since other users can see a command line.
func readSecret(path, variable string) (string, error) {
	if path == "" {
		return os.Getenv(variable), nil
	}
	secret, err := os.ReadFile(path)
	return strings.TrimRight(string(secret), "\r\n"), err
}

// withRemedy adds to a Kafka error what might mend it.
func withRemedy(err error) error {
	if remedy := broker.Remedy(err); remedy != "" {
		return fmt.Errorf("%w\nTo mend it: %s", err, remedy)
	}
	return err
}
