package stored_test

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// Acme has three endpoints, which use every rule among them. The bistro has one, which must get nothing.
const (
	crm     = "/v1/endpoints/2"
	bank    = "/v1/endpoints/3"
	builder = "/v1/endpoints/4"

	signatureSecret = "the CRM's, for the test"
	clientSecret    = "the bank's, for the test"
)

// tenantMemory is what the release said of its tenants. The first release had none.
type tenantMemory struct {
	AcmeToken, BistroToken, SupportToken, LinkToken string
	AcmeSecret, CRMSecret                           string
	ScheduledID                                     int64 // of Acme's webhook to a bare URL
}

// newCRM answers as the order's number says: 422, or a 200 that is ok only for the orders below 100.
func newCRM(t *testing.T) *rig.Receiver {
	receiver := rig.NewReceiver(t)
	receiver.Answer(func(w http.ResponseWriter, r rig.Request) {
		w.Header().Set("X-Request-Id", "seen")
		if r.Payload == "order=422" {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		fmt.Fprintf(w, `{"ok": %t}`, len(r.Payload) < len("order=100"))
	})
	return receiver
}

// newBank wants a client certificate, gives tokens at /token, and answers 409 to each payment.
// One certificate is its own, the client's and the authority. It is made from a seed of zeros, so every run has the same one.
func newBank(t *testing.T) (receiver *rig.Receiver, certificatePEM, keyPEM string) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotBefore: time.Unix(0, 0), NotAfter: time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "bank"
	certificate, err := x509.CreateCertificate(nil, template, template, key.Public(), key)
	require.NoError(t, err)
	keyBytes, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	certificatePEM = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	keyPEM = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes}))

	authority := x509.NewCertPool()
	authority.AppendCertsFromPEM([]byte(certificatePEM))
	receiver = rig.NewTLSReceiver(t, &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		ClientAuth:   tls.RequireAndVerifyClientCert, ClientCAs: authority,
	})
	receiver.Answer(func(w http.ResponseWriter, r rig.Request) {
		if r.URL.Path == "/token" {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token": "granted", "token_type": "bearer"}`)
		} else {
			w.WriteHeader(http.StatusConflict)
		}
	})
	return receiver, certificatePEM, keyPEM
}

func requireTenantsGoOn(t *testing.T, site *rig.Site, engine *rig.Engine, was tenantMemory) {
	acme := rig.Client{URL: engine.URL, Token: was.AcmeToken}
	bistro := rig.Client{URL: engine.URL, Token: was.BistroToken}
	support := rig.Client{URL: engine.URL, Token: was.SupportToken}
	scheduled := fmt.Sprint("/v1/webhooks/", was.ScheduledID)

	bistro.Call(t, http.StatusOK, "GET /v1/endpoints/5", nil)
	bistro.Call(t, http.StatusNotFound, "GET "+scheduled, nil)
	support.Call(t, http.StatusForbidden, "POST "+crm+"/resume", nil)
	support.Call(t, http.StatusOK, "POST "+scheduled+"/cancel", nil)
	requirePortalShows(t, engine, was.LinkToken, "order.paid")

	bare := rig.NewReceiver(t)
	acme.Call(t, http.StatusOK, "POST "+scheduled+"/retry", rig.JSON{"url": bare.URL})
	require.NoError(t, bare.Next(t).Verify(was.AcmeSecret))

	requireTheBuilderGetsTheNewest(t, site, acme)
	requireTheCRMsRules(t, site, acme, was.CRMSecret)
	requireTheBanksRules(t, site, acme)
	require.Zero(t, site.Count(t, "hookqueue_tenant = 'bistro'"))
}

func requirePortalShows(t *testing.T, engine *rig.Engine, token, text string) {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	answer, err := (&http.Client{Jar: jar}).PostForm(engine.URL+"/portal", url.Values{"token": {token}})
	require.NoError(t, err)
	defer answer.Body.Close()
	page, err := io.ReadAll(answer.Body)
	require.NoError(t, err)
	require.Equal(t, "/portal/1/webhooks", answer.Request.URL.Path)
	require.Contains(t, string(page), text)
}

// resumeAt changes only the addresses, since the receivers of the recording are gone.
func resumeAt(t *testing.T, acme rig.Client, endpoint string, addresses rig.JSON) {
	acme.Call(t, http.StatusOK, "PATCH "+endpoint, addresses)
	acme.Call(t, http.StatusOK, "POST "+endpoint+"/resume", nil)
}

func requireTheBuilderGetsTheNewest(t *testing.T, site *rig.Site, acme rig.Client) {
	receiver := rig.NewReceiver(t)
	resumeAt(t, acme, builder, rig.JSON{"url": receiver.URL})
	site.AwaitCount(t, 0, "endpoint_id = 4 AND status <> 'completed'")
	require.JSONEq(t, `{"edit": 5}`, receiver.Next(t).Payload)
	require.Equal(t, 1, receiver.Count())
	require.Equal(t, 3, site.Count(t, "endpoint_id = 4 AND reason = 'merged'"), "two of the recording, and one more")
}

func requireTheCRMsRules(t *testing.T, site *rig.Site, acme rig.Client, secret string) {
	receiver := newCRM(t)
	resumeAt(t, acme, crm, rig.JSON{"url": receiver.URL})
	site.AwaitCount(t, 0, "endpoint_id = 2 AND status IN ('pending', 'processing') AND attempts = 0")

	// The last is the event that was inserted by SQL after the release had stopped.
	var bodies []string
	for _, request := range receiver.Await(t, 4) {
		signature := hmac.New(sha256.New, []byte(signatureSecret))
		signature.Write([]byte(request.Payload))
		require.Equal(t, fmt.Sprintf("sha256=%x", signature.Sum(nil)), request.Header.Get("X-Crm-Signature"))
		require.NoError(t, request.Verify(secret))
		require.Equal(t, http.MethodPut, request.Method)
		bodies = append(bodies, request.Payload)
	}
	require.ElementsMatch(t, strings.Fields("order=7 order=422 order=100 order=8"), bodies)
	site.AwaitCount(t, 2, "endpoint_id = 2 AND reason = 'rejected'")
	site.AwaitCount(t, 2, "endpoint_id = 2 AND reason = 'skipped'")

	unwanted := acme.Webhook(t, int64(site.Int(t, "SELECT id FROM wp_webhook_queue WHERE endpoint_id = 2 AND status = 'pending' AND attempts = 1")))
	require.JSONEq(t, `{"id": 100}`, string(unwanted.Payload))
	require.WithinDuration(t, time.Now().Add(5*time.Hour), unwanted.NextAttemptAt, time.Hour, "the endpoint's own schedule")
}

func requireTheBanksRules(t *testing.T, site *rig.Site, acme rig.Client) {
	receiver, _, _ := newBank(t)
	oauth2 := rig.Decode[rig.JSON](t, acme.Call(t, http.StatusOK, "GET "+bank+"?reveal=true", nil))["oauth2"].(rig.JSON)
	oauth2["token_url"] = receiver.URL + "/token"
	resumeAt(t, acme, bank, rig.JSON{"url": receiver.URL, "oauth2": oauth2})

	forToken, payment := receiver.Next(t), receiver.Next(t)
	client, secret, _ := forToken.BasicAuth()
	require.Equal(t, []string{"acme", url.QueryEscape(clientSecret)}, []string{client, secret})
	require.Equal(t, "audience=bank&grant_type=client_credentials&scope=pay", forToken.Payload)
	require.Equal(t, "Bearer granted", payment.Header.Get("Authorization"))
	require.JSONEq(t, `{"payment": 2}`, payment.Payload)
	site.AwaitCount(t, 2, "endpoint_id = 3 AND status = 'completed'")
	require.Equal(t, 2, site.Count(t, "endpoint_id = 3"), "it gets no events")
}
