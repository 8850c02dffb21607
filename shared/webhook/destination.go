package webhook

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// DestinationID is an endpoint's id or, above those, a hash of a bare URL's origin.
type DestinationID int64

const bare = 1 << 62

// The canary is a row that `doctor` sends the whole way, and that a consumer completes without a request.
const (
	CanaryURL                       = "hookqueue:canary"
	CanaryDestination DestinationID = bare
)

// IsEndpoint tells a registered endpoint from a bare URL's origin.
func (id DestinationID) IsEndpoint() bool { return id < bare }

// Destination identifies the target's origin. Each tenant has its own, so that one's failures neither show to another nor hold it up.
func (t Target) Destination(tenant string) DestinationID {
	name := t.Origin()
	if tenant != "" {
		name = tenant + " " + name
	}
	sum := sha256.Sum256([]byte(name))
	return DestinationID(binary.BigEndian.Uint64(sum[:])>>2 | bare)
}

// Destination is what the cluster knows about one receiver.
type Destination struct {
	Health
	ID       DestinationID
	Tenant   string    // of a bare URL: known once an attempt has ended
	Name     string    // the origin; empty until an attempt at its present URL has ended
	ProbeID  int64     // the one row that may pass the open breaker
	Endpoint *Endpoint // nil for a bare URL, and for an endpoint that was deleted
}

// With is the destination together with its endpoint, if it has one.
func (d Destination) With(e *Endpoint) Destination {
	if d.Endpoint = e; e != nil {
		d.Tenant = e.Tenant
	}
	return d
}

// Refuses reports that the destination is an endpoint of another tenant than the row's.
func (d Destination) Refuses(row Route) bool {
	return d.Endpoint != nil && d.Endpoint.Tenant != row.Tenant
}

// Deleted reports that the destination was an endpoint which is gone.
func (d Destination) Deleted() bool { return d.ID.IsEndpoint() && d.Endpoint == nil }

// Paused reports that an endpoint is paused or disabled.
func (d Destination) Paused() bool { return d.Endpoint != nil && d.Endpoint.Status != Active }

// Held reports that nothing may be sent, not even a probe: the endpoint is paused, or this process cannot sign for it.
func (d Destination) Held() bool { return d.Paused() || d.Unreadable() }

// Unreadable reports an endpoint whose secrets this process lacks the key to read.
func (d Destination) Unreadable() bool { return d.Endpoint != nil && d.Endpoint.Credentials == nil }

// Reachable is false for a URL that cannot be requested, and for an endpoint that is gone.
func (d Destination) Reachable() bool { return d.ID != 0 && !d.Deleted() }

// State is one word for people: untried, up, failing, down, paused or disabled. It is up only after a success.
func (d Destination) State() string {
	switch {
	case d.Paused():
		return string(d.Endpoint.Status)
	case d.Down():
		return "down"
	case !d.FailingSince.IsZero():
		return "failing"
	case d.Name == "":
		return "untried"
	default:
		return "up"
	}
}

// Origin is the scheme, host and port that its webhooks now go to.
func (d Destination) Origin() string {
	if d.Endpoint != nil {
		if target, err := ParseTarget(d.Endpoint.URL); err == nil {
			return target.Origin()
		}
	}
	return d.Name
}

// Health is what attempts have shown about a destination.
type Health struct {
	DownSince    time.Time // the breaker is open
	FailingSince time.Time // the first failure after the last success
	StreakSince  time.Time // the same, but after a quiet time or a resume it starts again
	LastFailure  time.Time
	Strikes      []int64 // the last rows that could not reach it, with no other answer between
	Setbacks     int64   // a running count of hand-backs and signs of overload
	LastError    string
}

// Down reports an open breaker.
func (h Health) Down() bool { return !h.DownSince.IsZero() }
