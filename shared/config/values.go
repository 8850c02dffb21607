package config

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/egress"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/signature"
)

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func text(value string) (string, error) { return value, nil }

func matching(pattern, want string) func(string) (string, error) {
	return func(value string) (string, error) {
		if !regexp.MustCompile(pattern).MatchString(value) {
			return "", fmt.Errorf("is %q; it must be %s", value, want)
		}
		return value, nil
	}
}

var (
	tablePrefix = matching(`^\w{1,32}$`, "up to 32 letters, digits and underscores, such as wp_")
	queuePrefix = matching(`^[\w.:-]{1,200}$`, "letters, digits, dots, hyphens and underscores, such as webhooks")
)

func token(value string) (string, error) {
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("must be ASCII without spaces; make one with: openssl rand -hex 24")
	}
	return value, nil
}

func signingSecret(value string) (string, error) { return value, signature.CheckSecret(value) }

func encryptionKey(value string) (string, error) {
	if len(value) < 32 {
		return "", errors.New("must have at least 32 characters; make one with: openssl rand -base64 32")
	}
	return value, nil
}

func certificates(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path) //nolint:gosec // The operator names the file.
	if err != nil {
		return nil, fmt.Errorf("must name a readable file: %w", err)
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !pool.AppendCertsFromPEM([]byte(tidy(string(pem)))) {
		return nil, errors.New("holds no certificate; give a PEM file with -----BEGIN CERTIFICATE-----")
	}
	return pool, nil
}

func address(value string) (string, error) {
	_, port, _ := net.SplitHostPort(value)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("is %q; it must be a host and a port, such as 127.0.0.1:8080, or :8080 for every interface", value)
	}
	return value, nil
}

func webAddress(value string) (string, error) {
	if u, err := url.Parse(value); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("must start with http:// or https://, such as http://127.0.0.1:8080")
	}
	return strings.TrimRight(value, "/"), nil
}

func atLeast(least time.Duration) func(string) (time.Duration, error) {
	return func(value string) (time.Duration, error) {
		d, err := time.ParseDuration(value)
		if days, isDays := strings.CutSuffix(value, "d"); isDays {
			var n uint64
			n, err = strconv.ParseUint(days, 10, 15)
			d = time.Duration(uint16(n)) * 24 * time.Hour
		}
		if err != nil || d < least {
			return 0, fmt.Errorf("has %q; it must be %v or more, with a unit, such as 30s, 5m, 2h or 7d", value, least)
		}
		return d, nil
	}
}

// pollInterval stops at a minute, since probes and repairs wait for a poll too.
func pollInterval(value string) (time.Duration, error) {
	interval, err := atLeast(10 * time.Millisecond)(value)
	if err == nil && interval > time.Minute {
		return 0, fmt.Errorf("is %q; it must be 1m or less", value)
	}
	return interval, err
}

func retention(value string) (time.Duration, error) {
	if value == "0" {
		return 0, nil
	}
	return atLeast(time.Second)(value)
}

func schedule(value string) (retry.Schedule, error) {
	var delays retry.Schedule
	for _, item := range items(value) {
		delay, err := atLeast(100 * time.Millisecond)(item)
		if err != nil {
			return nil, err
		}
		if delay > 365*24*time.Hour || delay%time.Millisecond != 0 {
			return nil, fmt.Errorf("has %q; a delay must be whole milliseconds, and at most 365d", item)
		}
		delays = append(delays, delay)
	}
	if len(delays) == 0 || len(delays) > 100 {
		return nil, fmt.Errorf("has %d delays; give 1 to 100, such as 2m,4m,8m", len(delays))
	}
	return delays, nil
}

func count(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > 100_000 {
		return 0, fmt.Errorf("is %q; it must be a whole number from 1 to 100000", value)
	}
	return n, nil
}

func networks(value string) (egress.Guard, error) {
	var guard egress.Guard
	for _, item := range items(value) {
		network, err := netip.ParsePrefix(item)
		if addr, single := netip.ParseAddr(item); single == nil {
			network, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("has %q; give addresses or networks, such as 127.0.0.1,10.0.0.0/8", item)
		}
		guard = append(guard, network)
	}
	return guard, nil
}

func size(value string) (int, error) {
	bytes, err := humanize.ParseBytes(value)
	if err != nil || bytes < 64 || bytes > 64<<20 {
		return 0, fmt.Errorf("is %q; it must be a size from 64B to 64MiB, such as 4MiB", value)
	}
	return int(bytes), nil
}

func logLevel(value string) (logrus.Level, error) {
	level, err := logrus.ParseLevel(value)
	if err != nil {
		return 0, fmt.Errorf("is %q; it must be debug, info, warn or error", value)
	}
	return level, nil
}
