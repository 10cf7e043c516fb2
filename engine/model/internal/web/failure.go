package web

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/plugins/remote"
	"github.com/jostle/jostle/sdk"
)

var statusOfCode = map[string]int{
	"invalid_api_key": 401, "insufficient_quota": 402,
	"model_not_found": 501, "unknown_parameter": 501, "unsupported_parameter": 501, "unsupported_value": 501,
}

func cannotConnect(err error) bool {
	operation, isOperation := errors.AsType[*net.OpError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	return isOperation && (operation.Op == "dial" || operation.Op == "proxyconnect") || isCertificate || errors.Is(err, http.ErrSchemeMismatch)
}

// rejected sorts a reply whose status is not one of success.
func (c *Client) rejected(response *http.Response, path string, data []byte, body any) error {
	status := response.StatusCode
	message, codes := Complaint(body)
	said := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", c.Shown, status, http.StatusText(status)))
	if message != "" {
		said += ": " + strings.TrimSuffix(message, ".")
	}
	if status/100 == 3 {
		target := ""
		if to, err := response.Location(); err == nil {
			target = " to " + reply.Excerpt(c.inFail(to.Scheme+"://"+to.Host+to.Path))
		}
		return fail(sdk.Misconfigured, "%s redirects (%d)%s, and a request is not sent on to another server or as another method: set %s to the final address", c.Shown, status, target, c.key)
	}
	// A code says more than a status: OpenAI sends 429 for an empty account, and 400 for a wrong parameter.
	for _, code := range codes {
		status = cmp.Or(statusOfCode[code], status)
	}
	const keyAdvice = "Check the key that api_key_env or headers in [model] give, and its rights"
	addressAdvice := "Check " + c.key + " and the other keys of [model]"
	if path != "" {
		addressAdvice = "Check " + c.key + ", to which /" + path + " is added, and the other keys of [model]"
	}
	if slices.Contains(codes, "model_not_found") {
		addressAdvice = "Check the model's name in [model]"
	}
	failure := remote.Rejection(status, response.Header.Get, data, c.served.Load(), said, keyAdvice, addressAdvice)
	if status == http.StatusInternalServerError {
		failure.Err = InternalError{failure.Err}
	}
	return failure
}

// InternalError is the cause of a failure with status 500, which one input of a batch can bring about.
type InternalError struct{ error }

// Complaint finds the message and the codes in an error body, in the forms that servers commonly use.
func Complaint(body any) (message string, codes []string) {
	// Gemini sends its error in a list.
	if list, _ := body.([]any); len(list) == 1 {
		body = list[0]
	}
	object, _ := body.(map[string]any)
	if inner, ok := object["error"].(map[string]any); ok {
		object = inner
	}
	for _, key := range []string{"code", "type"} {
		if code, ok := object[key].(string); ok {
			codes = append(codes, code)
		}
	}
	for _, text := range []any{object["message"], object["error"], object["detail"], body} {
		if message, _ = text.(string); message != "" {
			break
		}
	}
	if message == "" && body != nil && body != "" {
		message = reply.Show(body)
	}
	// Some servers repeat both ends of a bad key, with stars between.
	words := slices.DeleteFunc(strings.Fields(message), func(word string) bool { return strings.Contains(word, "****") })
	return reply.Excerpt(strings.Join(words, " ")), codes
}
