// Package remote has what every caller of a model's server needs, built in or plugin: it sorts
// failures, and scrubs secrets.
package remote

import (
	"errors"
	"strconv"
	"time"

	"github.com/jostle/jostle/sdk"
)

// Failure returns the *sdk.Failure that an HTTP status means at every server, or nil if only the body
// can tell. header is asked for names in lower case, and served says that the server has ever answered
// with success. The message is said, followed by the advice on the key or the address if it is at fault.
func Failure(status int, header func(name string) string, served bool, said, keyAdvice, addressAdvice string) error {
	failure := &sdk.Failure{Kind: sdk.Refused}
	switch {
	// Once a call has worked, these are a firewall's or a moderator's verdict on one input.
	case served && (status == 403 || status == 404):
	case status == 401, status == 403:
		failure.Kind, said = sdk.Misconfigured, said+". "+keyAdvice
	case status == 402:
		failure.Kind, said = sdk.Fatal, said+". Add credit, then run again with --resume"
	case status == 404, status == 405, status == 501:
		failure.Kind, said = sdk.Misconfigured, said+". "+addressAdvice
	case status == 408, status == 409, status == 429, status >= 500:
		if header("x-should-retry") != "false" {
			failure.Kind, failure.After = sdk.Transient, retryAfter(header)
		}
	default:
		return nil
	}
	failure.Err = errors.New(said)
	return failure
}

// retryAfter reads Retry-After, in seconds or as a date, and OpenAI's finer retry-after-ms.
func retryAfter(header func(string) string) time.Duration {
	const year = 365 * 24 * time.Hour
	for _, form := range []struct {
		name string
		unit time.Duration
	}{{"retry-after-ms", time.Millisecond}, {"retry-after", time.Second}} {
		if count, err := strconv.ParseFloat(header(form.name), 64); err == nil && count >= 0 {
			return time.Duration(min(count*float64(form.unit), float64(year)))
		}
	}
	for _, layout := range []string{time.RFC1123, time.RFC850, time.ANSIC} {
		if date, err := time.Parse(layout, header("retry-after")); err == nil {
			return min(max(time.Until(date), 0), year)
		}
	}
	return 0
}
