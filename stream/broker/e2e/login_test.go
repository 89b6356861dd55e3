//go:build unix

package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/deadpan/deadpan/stream/broker/brokertest"
)

const secret, wrongSecret = "open-sesame", "hunter2"

// The plaintext port is the administrator's; 1 to 3 ports above it are TLS,
// mutual TLS and SASL over TLS.
const securedSettings = `
listeners=PLAINTEXT://127.0.0.1:%[1]d,TLS://127.0.0.1:%[2]d,MUTUAL://127.0.0.1:%[3]d,LOGIN://127.0.0.1:%[4]d,CONTROLLER://127.0.0.1:%[5]d
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,TLS:SSL,MUTUAL:SSL,LOGIN:SASL_SSL
ssl.keystore.type=PEM
ssl.keystore.location=%[6]s
ssl.truststore.type=PEM
ssl.truststore.location=%[7]s
listener.name.mutual.ssl.client.auth=required
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER
listener.name.login.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_ana="%[8]s" user_guest="%[8]s";
listener.name.login.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.login.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.login.oauthbearer.sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:ANONYMOUS;User:ana;User:CN=deadpan-test
`

// tokenEndpoint issues the unsigned tokens that Kafka's default validator reads.
// The client "late" gets one that has expired.
func tokenEndpoint(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		client, given, _ := request.BasicAuth()
		if given != secret || request.FormValue("grant_type") != "client_credentials" {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error":"invalid_client","error_description":%q}`, given)
			return
		}
		expiry := time.Now().Add(time.Hour)
		if client == "late" {
			expiry = time.Now().Add(-time.Hour)
		}
		encode := base64.RawURLEncoding.EncodeToString
		token := encode([]byte(`{"alg":"none"}`)) + "." + encode(fmt.Appendf(nil, `{"sub":%q,"exp":%d}`, client, expiry.Unix())) + "."
		fmt.Fprintf(w, `{"access_token":%q,"token_type":"bearer","expires_in":3600}`, token)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func writeFile(t *testing.T, content ...[]byte) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, slices.Concat(content...), 0o600))
	return path
}

func TestLogins(t *testing.T) {
	certificate, port := brokertest.NewCertificate(t), firstPort(t)
	cert, _ := os.ReadFile(certificate.CertFile)
	key, _ := os.ReadFile(certificate.KeyFile)
	cluster := startApache(t, 1, fmt.Sprintf(securedSettings, port, port+1, port+2, port+3, port+10, writeFile(t, key, cert), certificate.CertFile, secret))
	for _, mechanism := range []string{"SCRAM-SHA-256", "SCRAM-SHA-512"} {
		cluster.script("", "tool", "org.apache.kafka.tools.ConfigCommand", "--bootstrap-server", cluster.Address(), "--alter",
			"--entity-type", "users", "--entity-name", "ana", "--add-config", mechanism+"=[password="+secret+"]")
	}
	at := func(offset int, flags ...string) []string {
		return append(flags, "--brokers", "127.0.0.1:"+strconv.Itoa(port+offset))
	}
	trust := "--tls-ca=" + certificate.CertFile
	login := func(mechanism, user string, flags ...string) []string {
		return at(3, append(flags, trust, "--sasl-mechanism", mechanism, "--sasl-username", user)...)
	}
	oauth := func(client string) []string {
		return at(3, trust, "--sasl-mechanism", "oauthbearer", "--oauth-token-url", tokenEndpoint(t), "--oauth-client-id", client, "--oauth-extension", "cluster=one")
	}
	run := func(j *job, command, given string, flags []string) *process {
		return launch(j.tb, []string{"DEADPAN_SASL_PASSWORD=" + given, "DEADPAN_OAUTH_CLIENT_SECRET=" + given}, binary(t), j.args(command, flags...)...)
	}

	for name, c := range map[string]struct {
		secret string
		flags  []string
	}{
		"TLS":           {"", at(1, trust)},
		"mutual TLS":    {"", at(2, trust, "--tls-cert", certificate.CertFile, "--tls-key", certificate.KeyFile)},
		"PLAIN":         {secret, login("plain", "ana")},
		"SCRAM-SHA-256": {secret, login("scram-sha-256", "ana")},
		"SCRAM-SHA-512": {wrongSecret, login("SCRAM-SHA-512", "ana", "--sasl-password-file", writeFile(t, []byte(secret+"\n")))},
		"OAUTHBEARER":   {secret, oauth("ana")},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, cluster.For(t), 1, "--until=end", "--exactly-once")
			j.feed(0, 10)
			require.NoError(t, run(j, "check", c.secret, c.flags).wait())
			require.NoError(t, run(j, "run", c.secret, c.flags).wait())
			j.requireAll(j.keys(), 10)
		})
	}

	for name, c := range map[string]struct {
		secret, says string
		flags        []string
	}{
		"unknown authority":     {"", "--tls-ca", at(1, "--tls")},
		"no TLS":                {"", "--tls", at(1, "--connect-timeout=1s")},
		"no client certificate": {"", "--tls-cert", at(2, trust)},
		"no login":              {"", "--sasl-mechanism", at(3, trust, "--connect-timeout=2s")},
		"wrong PLAIN":           {wrongSecret, "Authentication Failed", login("plain", "ana")},
		"wrong SCRAM":           {wrongSecret, "Authentication Failed", login("scram-sha-512", "ana")},
		"wrong client secret":   {wrongSecret, "invalid_client", oauth("ana")},
		"expired token":         {secret, "invalid_token", oauth("late")},
		"no permissions":        {secret, "grant this user", login("plain", "guest")},
	} {
		t.Run(name, func(t *testing.T) {
			refused := run(newJob(t, cluster.For(t), 1), "run", c.secret, c.flags)
			require.ErrorContains(t, refused.wait(), "exit status 1")
			assert.Contains(t, refused.output(), c.says)
			assert.NotContains(t, refused.output(), secret)
			assert.NotContains(t, refused.output(), wrongSecret)
		})
	}

	t.Run("the permissions in the docs are enough", func(t *testing.T) {
		j := newJob(t, cluster.For(t), 2, "--until=end", "--exactly-once")
		j.CreateTopic(j.out+".dlq", 1)
		j.feed(0, 10)
		grant := func(kind kmsg.ACLResourceType, name string, operation kmsg.ACLOperation) {
			j.Request(&kmsg.CreateACLsRequest{Creations: []kmsg.CreateACLsRequestCreation{{
				ResourceType: kind, ResourceName: name, ResourcePatternType: kmsg.ACLResourcePatternTypePrefixed,
				Principal: "User:guest", Host: "*", Operation: operation, PermissionType: kmsg.ACLPermissionTypeAllow,
			}}})
		}
		grant(kmsg.ACLResourceTypeTopic, j.in, kmsg.ACLOperationRead)
		grant(kmsg.ACLResourceTypeTopic, j.out, kmsg.ACLOperationDescribe)
		grant(kmsg.ACLResourceTypeGroup, j.group, kmsg.ACLOperationDescribe)
		check := run(j, "check", secret, login("plain", "guest"))
		require.Error(t, check.wait())
		for _, remedy := range []string{"Write on the others", "Read on the group", "transactional ids"} {
			assert.Contains(t, check.output(), remedy)
		}

		grant(kmsg.ACLResourceTypeTopic, j.out, kmsg.ACLOperationWrite)
		grant(kmsg.ACLResourceTypeGroup, j.group, kmsg.ACLOperationRead)
		grant(kmsg.ACLResourceTypeTransactionalId, j.group+".", kmsg.ACLOperationWrite)
		j.eventually("check passes", func() bool { return run(j, "check", secret, login("plain", "guest")).wait() == nil })
		require.NoError(t, run(j, "run", secret, login("plain", "guest")).wait())
		j.requireAll(j.keys(), 10)
	})
}
