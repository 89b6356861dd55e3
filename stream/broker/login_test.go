package broker_test

import (
	"crypto/tls"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/deadpan/deadpan/stream/broker"
	"github.com/deadpan/deadpan/stream/broker/brokertest"
	"github.com/deadpan/deadpan/stream/demo"
)

// reach reads an empty topic of a broker started with these options.
func reach(t *testing.T, config broker.Config, options ...kfake.Opt) error {
	embedded, err := demo.StartBroker(append(options, kfake.SeedTopics(1, "t"))...)
	require.NoError(t, err)
	defer embedded.Close()
	config.Brokers = embedded.ListenAddrs()
	client, err := broker.NewClient(config)
	require.NoError(t, err)
	defer client.Close()
	return client.ReadTopic(t.Context(), broker.ReadOptions{Topic: "t", Until: &broker.End}, nil)
}

func TestCertificatesAreVerified(t *testing.T) {
	t.Parallel()
	c := brokertest.NewCertificate(t)
	server := kfake.TLS(&tls.Config{Certificates: []tls.Certificate{c.Pair}})
	require.NoError(t, reach(t, broker.Config{TLS: broker.TLSConfig{CAFile: c.CertFile}}, server))
	require.NoError(t, reach(t, broker.Config{TLS: broker.TLSConfig{SkipVerify: true}}, server))
	assert.Contains(t, broker.Remedy(reach(t, broker.Config{TLS: broker.TLSConfig{Enabled: true}}, server)), "--tls-ca")
	assert.ErrorContains(t, reach(t, broker.Config{TLS: broker.TLSConfig{CAFile: c.CertFile, ServerName: "other"}}, server), "other")

	mutual := kfake.TLS(&tls.Config{Certificates: []tls.Certificate{c.Pair}, ClientCAs: c.Pool, ClientAuth: tls.RequireAndVerifyClientCert})
	require.NoError(t, reach(t, broker.Config{TLS: broker.TLSConfig{CAFile: c.CertFile, CertFile: c.CertFile, KeyFile: c.KeyFile}}, mutual))
	assert.Contains(t, broker.Remedy(reach(t, broker.Config{TLS: broker.TLSConfig{CAFile: c.CertFile}}, mutual)), "--tls-cert")
}

func TestARefusedLoginIsNotWaitedOut(t *testing.T) {
	t.Parallel()
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		server := []kfake.Opt{kfake.EnableSASL(), kfake.Superuser(mechanism, "ana", "right")}
		login := broker.SASLConfig{Mechanism: mechanism, Username: "ana", Password: "right"}
		require.NoError(t, reach(t, broker.Config{SASL: login}, server...), mechanism)
		login.Password = "hunter2"
		err := reach(t, broker.Config{SASL: login}, server...)
		require.ErrorContains(t, err, "Authentication Failed", mechanism)
		assert.NotContains(t, err.Error(), login.Password)
	}
}

func TestIncompleteSettingsAreRefused(t *testing.T) {
	for message, config := range map[string]broker.Config{
		"--tls-cert and --tls-key": {TLS: broker.TLSConfig{CertFile: "cert.pem"}},
		"holds no PEM":             {TLS: broker.TLSConfig{CAFile: "client.go"}},
		"without --sasl-mechanism": {SASL: broker.SASLConfig{Username: "ana"}},
		"DEADPAN_SASL_PASSWORD":    {SASL: broker.SASLConfig{Mechanism: "plain", Username: "ana"}},
		"--oauth-token-url":        {SASL: broker.SASLConfig{Mechanism: "oauthbearer"}},
		`"gssapi" is not`:          {SASL: broker.SASLConfig{Mechanism: "gssapi"}},
		"SCRAM forbids":            {SASL: broker.SASLConfig{Mechanism: "scram-sha-256", Username: "ana", Password: "bell\a"}},
		"is not HOST:PORT":         {Brokers: []string{"kafka://host:9092"}},
	} {
		config.Brokers = append(config.Brokers, "localhost")
		_, err := broker.NewClient(config)
		assert.ErrorContains(t, err, message)
	}
}
