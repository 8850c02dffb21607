package behaviour_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

const (
	otherSecret   = "whsec_YW5vdGhlciBzZWNyZXQsIGFsc28gZm9yIHRlc3RzISE="
	encryptionKey = "an encryption key of more than 32 characters"
)

func writeFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestEachSecretCanComeFromAFile(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		s.Settings["ENCRYPTION_KEY"] = encryptionKey
		files := settings{}
		for _, name := range []string{"DATABASE_URL", "AMQP_URL", "API_TOKEN", "SIGNING_SECRET", "ENCRYPTION_KEY"} {
			files[name], files[name+"_FILE"] = "", writeFile(t, "\uFEFF"+s.Settings[name]+"\r\n")
		}
		receiver := rig.NewReceiver(t)
		s.startRoles(t, []string{"producer"}, files).Token = rig.Token
		s.Start(t, "consumer", files, settings{"ENCRYPTION_KEY_FILE": "", "ENCRYPTION_KEY": encryptionKey})

		s.send(t, receiver.URL)
		require.NoError(t, receiver.Next(t).Verify(rig.Secret))
		subscriber := s.subscribe(t, receiver.URL)
		s.emitMany(t, 1)
		require.NoError(t, receiver.Next(t).Verify(subscriber.Secret))
	})
}

func TestNoSecretOfAWebhookReachesALogOrAnError(t *testing.T) {
	on(t, []string{embedded, rabbit4}, func(t *testing.T, s *site) {
		s.start(t, settings{"LOG_LEVEL": "debug", "TIMEOUT": "1s", "ENCRYPTION_KEY": encryptionKey})
		closed := rig.NewReceiver(t)
		closed.Close()
		redirecting := scripted(t, func(w http.ResponseWriter, r rig.Request) {
			w.Header().Set("Location", "/moved?"+r.URL.RawQuery)
			w.WriteHeader(http.StatusFound)
		})
		secrets := object{"payload": "hush", "headers": object{"X-Key": "hush"}}
		for _, receiver := range []*rig.Receiver{
			rig.NewReceiver(t), rig.NewReceiver(t, 500), rig.NewTLSReceiver(t, authority.server), closed, redirecting, scripted(t, hang),
		} {
			s.send(t, strings.Replace(receiver.URL, "//", "//user:hush@", 1)+"/in?key=hush", secrets)
		}
		s.subscribe(t, closed.URL+"?key=hush", object{"secret": otherSecret, "headers": secrets["headers"]})
		s.emit(t, "a", "hush")
		broken := closed.URL + ":port/?key=hush"
		s.Insert(t, broken, "{}")
		s.AwaitCount(t, 8, "attempts = 1 OR status = 'failed'")

		said := fmt.Sprintf("%s %s %s %s %s",
			s.Call(t, http.StatusUnprocessableEntity, "POST /v1/webhooks", with(secrets, object{"url": broken})).Body,
			s.Call(t, http.StatusUnprocessableEntity, "POST /v1/endpoints", object{"url": closed.URL, "secret": "hush", "max_concurrency": "many"}).Body,
			rig.Client{URL: s.URL, Token: "hush"}.Call(t, http.StatusUnauthorized, "GET /v1/webhooks?key=hush", nil).Body,
			s.Call(t, http.StatusOK, "GET /v1/destinations", nil).Body,
			s.Strings(t, "SELECT error FROM wp_webhook_attempts"))
		said += s.logs()
		for _, secret := range []string{"hush", rig.Token, rig.Secret[6:], otherSecret[6:], encryptionKey, "guest:guest"} {
			require.NotContains(t, said, secret)
		}
	})
}

func TestAServersPasswordReachesNoLog(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		for _, link := range []struct{ setting, value, complaint string }{
			{"DATABASE_URL", "mysql://root:hush@" + s.MySQL.Addr + "/" + s.Database, "Error 1045"},
			{"DATABASE_URL", "root:hush@tcp(" + rig.FreeAddr() + ")/wp", "refused"},
			{"AMQP_URL", "amqp://guest:hush@" + s.Rabbit.Addr + "/", "password"},
			{"AMQP_URL", "amqp://guest:hush@" + rig.FreeAddr() + "/", "refused"},
		} {
			engine := s.Spawn(t, "producer", settings{link.setting: link.value, "LOG_LEVEL": "debug"})
			rig.Eventually(t, "the log says "+link.complaint, func() bool { return strings.Contains(engine.Log(), link.complaint) })
			engine.Kill()
			require.NotContains(t, engine.Log(), "hush")
		}
	})
}

func TestADatabasePasswordMayHoldAnyCharacter(t *testing.T) {
	on(t, everyMySQL, func(t *testing.T, s *site) {
		const password = `p@ss:/?#% '"é`
		user, receiver := s.createUser(t, password, ""), rig.NewReceiver(t)
		for _, address := range []string{
			fmt.Sprintf("mysql://%s@%s/%s", url.UserPassword(user, password), s.MySQL.Addr, s.Database),
			fmt.Sprintf("%s:%s@tcp(%s)/%s?parseTime=true&loc=Local", user, password, s.MySQL.Addr, s.Database),
		} {
			s.start(t, settings{"DATABASE_URL": address})
			s.AwaitWebhook(t, s.send(t, receiver.URL), "completed", 1)
			s.stop(t)
		}
	})
}

func TestTheGeneratedSigningSecretIsTheSameForAllAndForGood(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t)
		s.Settings["SIGNING_SECRET"] = ""
		s.startCluster(t).insertMany(t, 50, receiver.URL)
		s.awaitCompleted(t, 50)
		s.stop(t)
		s.start(t).send(t, receiver.URL)

		secret, code := s.Run(t, nil, "secret")
		require.Zero(t, code, secret)
		for _, request := range receiver.Await(t, 51) {
			require.NoError(t, request.Verify(strings.TrimSpace(secret)))
		}
	})
}

func TestAnEncryptionKeyKeepsEndpointSecretsOutOfADump(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		s.Settings["ENCRYPTION_KEY"] = encryptionKey
		receiver := rig.NewReceiver(t)
		subscriber := s.start(t).subscribe(t, receiver.URL, object{"secret": otherSecret, "headers": object{"X-Key": "hush"}})
		rotated := ok[endpoint](t, s, subscriber.route("POST", "/rotate-secret"), object{})
		s.stop(t)
		s.start(t).emitMany(t, 1)

		got := receiver.Next(t)
		require.NoError(t, got.Verify(otherSecret))
		require.NoError(t, got.Verify(rotated.Secret))
		require.Equal(t, "hush", got.Header.Get("X-Key"))
		dump := s.dump(t, "wp_webhook_endpoints") + s.dump(t, "wp_webhook_queue")
		require.Contains(t, dump, receiver.URL)
		for _, secret := range []string{"hush", otherSecret[6:], rotated.Secret[6:], "another secret"} {
			require.NotContains(t, dump, secret)
		}
	})
}

// dump gives every value in the table.
func (s *site) dump(t *testing.T, table string) string {
	t.Helper()
	columns := "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?"
	if s.MySQL == nil {
		columns = "SELECT name FROM pragma_table_info(?)"
	}
	var values []string
	for _, column := range s.Strings(t, columns, table) {
		values = append(values, s.Strings(t, "SELECT `"+column+"` FROM "+table)...)
	}
	return strings.Join(values, " ")
}
