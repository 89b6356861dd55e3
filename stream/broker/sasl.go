package broker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// SASLConfig says how to log in.
type SASLConfig struct {
	Mechanism          string // PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER, in any case
	Username, Password string
	OAuth              OAuthConfig
}

// OAuthConfig holds the client credentials for OAUTHBEARER.
type OAuthConfig struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
	Extensions                       map[string]string // sent to the broker with the token
}

func (s SASLConfig) mechanism() (sasl.Mechanism, error) {
	name := strings.ToUpper(s.Mechanism)
	switch name {
	case "":
		if s.Username != "" || s.OAuth.TokenURL != "" {
			return nil, errors.New("a login is given without --sasl-mechanism")
		}
		return nil, nil
	case "OAUTHBEARER":
		return s.OAuth.mechanism()
	case "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512":
	default:
		return nil, fmt.Errorf("--sasl-mechanism %q is not plain, scram-sha-256, scram-sha-512 or oauthbearer", s.Mechanism)
	}
	if s.Username == "" || s.Password == "" {
		return nil, fmt.Errorf("%s needs --sasl-username, and a password in DEADPAN_SASL_PASSWORD or --sasl-password-file", name)
	}
	if name == "PLAIN" {
		return plain.Mechanism{Username: s.Username, Password: s.Password}, nil
	}
	algorithm := scram.SHA256
	if name == scram.SHA512.Name() {
		algorithm = scram.SHA512
	}
	mechanism, err := scram.Mechanism(algorithm, s.Username, s.Password)
	if err != nil { // the library's message quotes the password
		return nil, errors.New("the user name or password holds a character that SCRAM forbids")
	}
	return mechanism, nil
}

func (o OAuthConfig) mechanism() (sasl.Mechanism, error) {
	if o.TokenURL == "" || o.ClientID == "" || o.ClientSecret == "" {
		return nil, errors.New("OAUTHBEARER needs --oauth-token-url, --oauth-client-id, and a secret in DEADPAN_OAUTH_CLIENT_SECRET or --oauth-client-secret-file")
	}
	credentials := clientcredentials.Config{TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes}
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: dialTimeout})
	bearer := oauthBearer{tokens: credentials.TokenSource(ctx)}
	for _, key := range slices.Sorted(maps.Keys(o.Extensions)) {
		bearer.extensions += key + "=" + o.Extensions[key] + "\x01"
	}
	return bearer, nil
}

// oauthBearer is the mechanism of RFC 7628, which kafka-go lacks.
type oauthBearer struct {
	tokens     oauth2.TokenSource
	extensions string
}

func (oauthBearer) Name() string { return "OAUTHBEARER" }

func (o oauthBearer) Start(context.Context) (sasl.StateMachine, []byte, error) {
	token, err := o.tokens.Token()
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The answer's body is left out: a server may echo the secret in it.
		err = errors.New(strings.TrimSpace("the token endpoint answered " + refusal.Response.Status + " " + refusal.ErrorCode))
		if status := refusal.Response.StatusCode; status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
			err = fmt.Errorf("%w: %w", kafka.SASLAuthenticationFailed, err)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return o, []byte("n,,\x01auth=Bearer " + token.AccessToken + "\x01" + o.extensions + "\x01"), nil
}

// Next sees a challenge only when the token was refused.
func (oauthBearer) Next(_ context.Context, challenge []byte) (bool, []byte, error) {
	if len(challenge) > 0 {
		return false, nil, fmt.Errorf("%w: %s", kafka.SASLAuthenticationFailed, challenge)
	}
	return true, nil, nil
}

// loggingInKey is the context key of an *atomic.Bool that watchedLogin holds
// true while a login is unfinished.
type loggingInKey struct{}

type watchedLogin struct {
	sasl.Mechanism
	steps sasl.StateMachine
}

func (w watchedLogin) Start(ctx context.Context) (_ sasl.StateMachine, first []byte, err error) {
	w.steps, first, err = w.Mechanism.Start(ctx)
	noteLoggingIn(ctx, err == nil)
	return w, first, err
}

func (w watchedLogin) Next(ctx context.Context, challenge []byte) (done bool, response []byte, err error) {
	done, response, err = w.steps.Next(ctx, challenge)
	noteLoggingIn(ctx, !done)
	return done, response, err
}

func noteLoggingIn(ctx context.Context, unfinished bool) {
	if flag, ok := ctx.Value(loggingInKey{}).(*atomic.Bool); ok {
		flag.Store(unfinished)
	}
}
