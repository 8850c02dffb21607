// Package client calls the API, and turns each failure into an error that names its cure.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/config"
)

type Client struct {
	base  *url.URL
	token string
	http  *http.Client
}

func New(cfg config.Config) (*Client, error) {
	token, err := cfg.Token()
	if err != nil {
		return nil, &config.Error{Setting: "API_TOKEN", Problem: fmt.Errorf(
			"is not set, and no generated token was found (%w); "+
				"set it, or run this command in the folder where `hookqueue serve` runs", err)}
	}
	base, err := url.Parse(cmp.Or(cfg.URL, LocalURL(cfg.Listen)))
	return &Client{base: base, token: token, http: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: cfg.TLS(), TLSHandshakeTimeout: 10 * time.Second,
		},
		Timeout: 90 * time.Second,
		// Following a redirect would turn a POST into a GET, which looks like success.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, err
}

// Call sends body to a route such as "GET /v1/keys", and decodes the response into answer. Either may be nil.
func (c *Client) Call(ctx context.Context, route string, body Object, answer any) error {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, c.base.String()+path, bytes.NewReader(body.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return c.unanswered(ctx, errors.Unwrap(err))
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return c.unanswered(ctx, err)
	case response.StatusCode/100 != 2:
		return c.refusal(response, content)
	case answer != nil && json.Unmarshal(content, answer) != nil:
		return c.notTheAPI(response)
	default:
		return nil
	}
}

// URL is where the API is. It may hold a password.
func (c *Client) URL() *url.URL { return c.base }

func (c *Client) Token() string { return c.token }

// LocalURL is how this machine reaches one of its own listeners.
func LocalURL(address string) string {
	host, port, _ := net.SplitHostPort(address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}
