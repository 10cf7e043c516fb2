package egress

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jostle/jostle/sdk"
)

const (
	redacted = "[redacted]"
	// minSecretBytes keeps a stand-in key such as "x" from garbling every reply.
	minSecretBytes = 6
)

// expand returns the headers, and a stand-in for each value that must not come back.
func expand(secrets map[string]string, getenv func(string) string) (headers, standIns map[string]string, err error) {
	variable := regexp.MustCompile(`\$\{[^}]*\}`)
	headers, standIns = map[string]string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		value := variable.ReplaceAllStringFunc(secrets[name], func(reference string) string {
			key := reference[2 : len(reference)-1]
			value := getenv(key)
			if value == "" {
				err = errors.Join(err, fmt.Errorf("the variable %s, which the secret %s names, is not set", key, name))
			}
			standIns[value] = redacted
			return value
		})
		if bare := regexp.MustCompile(`(?:^| )\$([A-Z][A-Z0-9_]*)$`).FindStringSubmatch(secrets[name]); bare != nil {
			err = errors.Join(err, fmt.Errorf("the secret %s names a variable without braces; write ${%s}", name, bare[1]))
		}
		if value == secrets[name] {
			standIns[value], standIns[value[strings.LastIndexByte(value, ' ')+1:]] = redacted, redacted
		}
		if !validHeader(strings.ToLower(name), value) {
			err = errors.Join(err, fmt.Errorf("the secret %q has a character that a header cannot hold", name))
		}
		headers[strings.ToLower(name)] = value
	}
	return headers, standIns, err
}

func (c *Client) scrubResponse(response *sdk.HTTPResponse) {
	// A cookie is a credential that the server derived from the secret.
	delete(response.Headers, "set-cookie")
	response.Body = []byte(c.scrub(string(response.Body)))
	for name, value := range response.Headers {
		if response.Headers[name] = c.scrub(value); c.scrub(name) != name {
			delete(response.Headers, name)
		}
	}
}

func (c *Client) scrubError(err error) error {
	clean := errors.New(c.scrub(err.Error()))
	if clean.Error() == err.Error() {
		return err
	}
	if failure, ok := errors.AsType[*sdk.Failure](err); ok {
		return &sdk.Failure{Kind: failure.Kind, Err: clean}
	}
	return clean
}
