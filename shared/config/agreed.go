package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Agreed holds the settings that must be the same in all processes, by name and without the prefix. It holds no secret.
type Agreed map[string]string

// AgreedByProducers are those that both roles use.
func (c Config) AgreedByProducers() Agreed {
	return Agreed{
		"QUEUE_PREFIX": c.QueuePrefix, "RETRY_DELAYS": listed(c.RetryDelays),
		"LEASE": c.Lease.String(), "MAX_PAYLOAD": fmt.Sprint(c.MaxPayload),
	}
}

// AgreedByConsumers also has those that decide what a receiver gets.
func (c Config) AgreedByConsumers() Agreed {
	networks := strings.Split(listed(c.AllowNetworks), ",")
	slices.Sort(networks)
	agreed := Agreed{
		"TIMEOUT": c.Timeout.String(), "ALLOW_NETWORKS": strings.Join(networks, ","), "SIGNING_SECRET": digest(c.SigningSecret),
		"DEFAULT_HEADERS": unset,
	}
	if len(c.DefaultHeaders) > 0 {
		agreed["DEFAULT_HEADERS"] = digest(fmt.Sprint(c.DefaultHeaders))
	}
	maps.Copy(agreed, c.AgreedByProducers())
	return agreed
}

const unset = "unset"

func listed[T fmt.Stringer](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return cmp.Or(strings.Join(texts, ","), unset)
}

// digest is long enough to tell two secrets apart, and too short to confirm a guess.
func digest(secret string) string {
	if secret == "" {
		return unset
	}
	sum := sha256.Sum256([]byte(secret))
	return fmt.Sprintf("a secret with the digest %x", sum[:2])
}
