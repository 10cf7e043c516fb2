package mix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/engine/model/internal/setting"
	"github.com/jostle/jostle/plugins/remote"
	"github.com/jostle/jostle/sdk"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	// renewEarly keeps a token from running out during a call.
	renewEarly    = time.Minute
	usualLifetime = 15 * time.Minute
)

// tokens shares one access token among all calls, since the service hands out few.
type tokens struct {
	config  clientcredentials.Config
	mutex   sync.Mutex
	current string
	renewAt time.Time
}

func newTokens(setup sdk.Setup) (*tokens, error) {
	p := setup.Params
	var file gjson.Result
	if path := p.String("credentials_file"); path != "" {
		// A file that is gone is no mistake while the environment has the secret.
		content, _ := os.ReadFile(setting.Path(setup.Dir, path))
		content, _ = hujson.Standardize(withoutMark(content))
		file = gjson.GetBytes(content, "credentials")
	}
	id := cmp.Or(os.Getenv(p.String("client_id_env")), file.Get("client_id").Str)
	secret := cmp.Or(os.Getenv(p.String("client_secret_env")), file.Get("client_secret").Str)
	if id == "" || secret == "" {
		return nil, failure(sdk.Misconfigured, "Mix needs a client id and secret; set the environment variables %s and %s, or oauth = false for a server that takes no token",
			p.String("client_id_env"), p.String("client_secret_env"))
	}
	// The library escapes the id, and examples for curl have it escaped already.
	if plain, err := url.PathUnescape(id); err == nil {
		id = plain
	}
	return &tokens{config: clientcredentials.Config{
		ClientID: strings.TrimSpace(id), ClientSecret: strings.TrimSpace(secret), TokenURL: p.String("oauth_url"),
		Scopes: strings.Fields(cmp.Or(p.String("scopes"), setup.Task)), AuthStyle: oauth2.AuthStyleInHeader,
	}}, nil
}

// get returns a token other than refused, which is one that the service would not take.
func (t *tokens) get(ctx context.Context, refused string) (string, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.current != refused && time.Now().Before(t.renewAt) {
		return t.current, nil
	}
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	token, err := t.config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if err != nil {
		return "", t.explain(err)
	}
	lifetime := usualLifetime
	if !token.Expiry.IsZero() {
		lifetime = time.Until(token.Expiry)
	}
	t.current, t.renewAt = token.AccessToken, time.Now().Add(lifetime-min(renewEarly, lifetime/2))
	return t.current, nil
}

// explain leaves out the reply's body, which may repeat the credentials.
func (t *tokens) explain(err error) error {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return failure(sdk.Transient, "no token from oauth_url: %s", t.quote(err.Error(), ""))
	}
	code := refusal.Response.StatusCode
	if code == http.StatusTooManyRequests || code >= http.StatusInternalServerError {
		return remote.Failure(code, refusal.Response.Header.Get, false, fmt.Sprintf("no token from oauth_url: HTTP %d", code), "", "Check oauth_url")
	}
	return failure(sdk.Misconfigured, "no token from oauth_url: HTTP %d %s; check the client id, the secret and that the client has the scopes %q",
		code, t.quote(refusal.ErrorCode, ""), strings.Join(t.config.Scopes, " "))
}

// quote makes a server's words fit to show. t is nil without OAuth.
func (t *tokens) quote(text, token string) string {
	if t != nil {
		for _, secret := range []string{token, t.config.ClientSecret, url.QueryEscape(t.config.ClientSecret)} {
			if secret != "" {
				text = strings.ReplaceAll(text, secret, "[secret]")
			}
		}
	}
	return reply.Excerpt(text)
}
