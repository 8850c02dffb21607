package manage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func changedOAuth2(o, old webhook.OAuth2) (_ *webhook.OAuth2, err error) {
	if o.TokenURL+o.ClientID+o.ClientSecret == "" && len(o.Scopes)+len(o.Params) == 0 {
		return nil, nil //nolint:nilnil // The empty object clears the setting.
	}
	if o.TokenURL, err = changedTokenURL(o.TokenURL, old.TokenURL); err != nil {
		return nil, err
	}
	// Otherwise whoever may edit an endpoint could have its secrets sent to a server of their own, without revealing them.
	if old.TokenURL != "" && o.TokenURL != old.TokenURL {
		const again = "must be given again when token_url changes; give the real value in place of the asterisks"
		if strings.TrimSpace(o.ClientSecret) == wire.Masked {
			return nil, refuse(Invalid, "oauth2.client_secret", again)
		}
		if slices.Contains(slices.Collect(maps.Values(o.Params)), wire.Masked) {
			return nil, refuse(Invalid, "oauth2.params", again)
		}
	}
	var secretErr, paramsErr error
	o.ClientSecret, secretErr = unmasked("oauth2.client_secret", o.ClientSecret, old.ClientSecret)
	o.Params, paramsErr = unmask("oauth2.params", o.Params, old.Params)
	return &o, cmp.Or(secretErr, paramsErr, checkOAuth2(o))
}

func changedTokenURL(given, old string) (string, error) {
	const field = "oauth2.token_url"
	switch {
	case given == "":
		return "", refuse(Invalid, field, "is required; give one such as https://login.example.com/oauth/token")
	case given == old || given == maskURL(old):
		return old, nil
	case strings.Contains(given, wire.Masked):
		return "", refuse(Invalid, field, "has changed, but has a masked part; give the whole URL")
	}
	target, err := webhook.ParseTarget(given)
	if err != nil {
		return "", invalid(field, err)
	}
	return target.String(), atMost(field, target.String(), webhook.MaxURL)
}

func checkOAuth2(o webhook.OAuth2) error {
	_, unnamed := o.Params[""]
	switch {
	case len(o.Scopes) > wire.MaxScopes:
		return ErrTooManyScopes
	case len(o.Params) > wire.MaxParams:
		return ErrTooManyParams
	case unnamed:
		return refuse(Invalid, "oauth2.params", "has a value with no name; name it, such as audience")
	}
	var params strings.Builder
	for name, value := range o.Params {
		params.WriteString(name + value)
	}
	return cmp.Or(
		required("oauth2.client_id", o.ClientID, "the client's id at the token server"),
		required("oauth2.client_secret", o.ClientSecret, "the secret that goes with client_id"),
		atMost("oauth2.scopes", strings.Join(o.Scopes, " "), longestSecret),
		atMost("oauth2.params", params.String(), longestSecret))
}
