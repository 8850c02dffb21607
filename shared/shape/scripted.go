package shape

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/shape/script"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// scripted makes the request that a script asked for, if a script may ask for it.
func scripted(result script.Result, format Format, w Webhook) (Request, error) {
	if result.Cancel {
		return Request{Method: result.Method, URL: w.URL, Cancelled: true}, nil
	}
	request := Request{Method: strings.ToUpper(result.Method), Headers: result.Headers}
	if !slices.Contains(Methods, request.Method) {
		return Request{}, refuse("webhook.method must be one of %s", strings.Join(Methods, ", "))
	}
	err := webhook.CheckHeaders(request.Headers)
	if err != nil {
		return Request{}, refuse("webhook.headers %v", err)
	}
	request.URL, err = withinOrigin(w.URL, result.URL)
	if err != nil {
		return Request{}, err
	}

	switch result.Kind {
	case script.SamePayload:
		request, err = encode(request, format, w)
	case script.NewPayload:
		w.Payload = result.Content
		request, err = encode(request, format, w)
	case script.Body:
		request, err = withBody(request, format, result.Content)
	}
	return withOwnContentType(request), err
}

func refuse(format string, args ...any) error {
	return &ScriptError{Message: fmt.Sprintf(format, args...)}
}

// withinOrigin reads the URL that a script left. Its errors never quote a path or a query, which may hold a secret.
func withinOrigin(original *url.URL, changed string) (*url.URL, error) {
	if changed == original.String() {
		return original, nil
	}
	origin := webhook.Target{URL: original}.Origin()
	if strings.HasPrefix(changed, "/") && !strings.HasPrefix(changed, "//") {
		changed = origin + changed
	}
	target, err := webhook.ParseTarget(changed)
	switch {
	case err != nil:
		return nil, refuse("webhook.url %v", err)
	case target.User != nil:
		return nil, refuse("webhook.url has a user or password; put those in the endpoint's URL, or set the Authorization header")
	case !strings.EqualFold(target.Origin(), origin):
		return nil, refuse("webhook.url must stay on %s; change only its path and query", origin)
	case len(target.String()) > maxURL:
		return nil, refuse("webhook.url is over %d bytes; move the data to the payload", maxURL)
	}
	target.Host = original.Host
	return target.URL, nil
}

func withBody(request Request, format Format, body []byte) (Request, error) {
	switch {
	case len(body) == 0:
		return request, nil
	case request.Method == http.MethodGet:
		return Request{}, refuse("a GET has no body; set webhook.payload, which goes into the query, or choose another method")
	case format == Form, webhook.IsJSON(body):
		request.ContentType = format.contentType()
	default:
		request.ContentType = "text/plain; charset=utf-8"
	}
	request.Body = body
	return request, nil
}

// withOwnContentType moves the script's Content-Type out of its headers, so that a request never has two.
func withOwnContentType(request Request) Request {
	for name, value := range request.Headers {
		if strings.EqualFold(name, "Content-Type") {
			delete(request.Headers, name)
			if len(request.Body) > 0 {
				request.ContentType = value
			}
		}
	}
	return request
}
