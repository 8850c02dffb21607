package webhook

import "time"

// Rules are those of an endpoint's delivery settings that hold no secret. A zero field means the installation's default.
type Rules struct {
	Method          string    `json:"method,omitempty"`
	Format          string    `json:"format,omitempty"`
	Success         Filter    `json:"success,omitempty"`          // what the JSON of a 2xx answer must pass
	SuccessStatuses []int     `json:"success_statuses,omitempty"` // beside 2xx
	FinalStatuses   []int     `json:"final_statuses,omitempty"`
	Timeout         Seconds   `json:"timeout_seconds,omitempty"`
	RetryDelays     []Seconds `json:"retry_delays_seconds,omitempty"`
	Debounce        Seconds   `json:"debounce_seconds,omitempty"`
	DebounceBy      string    `json:"debounce_by,omitempty"` // ByEndpoint unless it is ByOrderingKey
	DirectOnly      bool      `json:"direct_only,omitempty"` // it gets no events
}

// IsChat reports a format that people read.
func (r Rules) IsChat() bool {
	return r.Format == "slack" || r.Format == "discord" || r.Format == "teams"
}

// What debouncing merges.
const (
	ByEndpoint    = "endpoint"
	ByOrderingKey = "ordering_key"
)

// DebounceFor is how long a new webhook with this ordering key waits for newer ones. With zero, it is not merged.
func (r Rules) DebounceFor(orderingKey string) time.Duration {
	if r.DebounceBy == ByOrderingKey && orderingKey == "" {
		return 0
	}
	return r.Debounce.Duration()
}

// LongestTimeout is the most that an endpoint may take to answer.
const LongestTimeout = 300 * time.Second

// Seconds is a time as the API writes it.
type Seconds float64

// Duration rounds to whole milliseconds, which the tables and the broker count in.
func (s Seconds) Duration() time.Duration {
	return time.Duration(float64(s) * float64(time.Second)).Round(time.Millisecond)
}

// OAuth2 is how an endpoint's tokens are fetched, with the client credentials grant.
type OAuth2 struct {
	TokenURL     string            `json:"token_url"`
	ClientID     string            `json:"client_id"`
	ClientSecret string            `json:"client_secret"`
	Scopes       []string          `json:"scopes,omitempty"`
	Params       map[string]string `json:"params,omitempty" doc:"More fields of the token request, such as audience."`
}

// TLS is what an endpoint's connections need beyond the installation's. Certificates and the key are PEM.
type TLS struct {
	Certificate string `json:"certificate,omitempty" doc:"A client certificate, in PEM."`
	Key         string `json:"key,omitempty" doc:"Its private key, in PEM."`
	CA          string `json:"ca,omitempty" doc:"More CA certificates to trust, in PEM."`
	Legacy      bool   `json:"legacy,omitempty" doc:"Allows RSA key exchange and renegotiation."`
}

// Signature is one that the receiver checks in place of Standard Webhooks'. Both are sent.
type Signature struct {
	Scheme string `json:"scheme" doc:"github, stripe, woocommerce, hex or base64."`
	Secret string `json:"secret" doc:"Any text."`
	Header string `json:"header,omitempty" doc:"The header's name, if not the scheme's usual one."`
}
