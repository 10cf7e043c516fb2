package predict

import (
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/jostle/jostle/sdk"
)

// maxRefusedAlike is how many of a run's first inputs must be refused alike to stop it.
const maxRefusedAlike = 8

// requestID matches what differs between two copies of one complaint: an id or a time.
var requestID = regexp.MustCompile(`[\w.:-]*\d[\w.:-]*`)

// firstRefusals finds a wrong key, model or parameter behind a status that one bad input also gets.
// It goes by the inputs sent first and not by those answered first, since a refusal is quick.
type firstRefusals struct {
	mu          sync.Mutex
	sent, alike int
	complaint   string
	// cleared says that the model has taken an input, in this run or in one that the cache recalls.
	cleared bool
}

// send returns how many of the inputs about to be sent are among the first.
func (f *firstRefusals) send(inputs int) (first int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	first = min(inputs, maxRefusedAlike-f.sent)
	f.sent += first
	return first
}

func (f *firstRefusals) clear() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.cleared = true
}

// settle takes the answers to inputs that were among the first, and returns an error to stop the run.
func (f *firstRefusals) settle(answers []sdk.Answer) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, a := range answers {
		failure, ok := errors.AsType[*sdk.Failure](a.Err)
		if f.cleared = f.cleared || !ok || !failure.Unexplained; f.cleared {
			return nil
		}
		complaint := requestID.ReplaceAllString(failure.Error(), "")
		if f.alike > 0 && complaint != f.complaint {
			return nil
		}
		if f.complaint, f.alike = complaint, f.alike+1; f.alike == maxRefusedAlike {
			const format = "the first %d inputs were all refused alike, so check the key, the model's name and its parameters: %w"
			return &sdk.Failure{Kind: sdk.Misconfigured, Err: fmt.Errorf(format, maxRefusedAlike, a.Err)}
		}
	}
	return nil
}
