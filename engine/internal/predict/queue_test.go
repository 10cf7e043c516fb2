package predict

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

func TestAnAnsweredSendDoesNotWaitForTheSlotsOfALongOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := predictor(t, suite.Model{}, Config{}, 2, func(r sdk.Request) sdk.Answer {
			if time.Sleep(time.Second); strings.HasPrefix(r.Inputs[0], "slow") {
				time.Sleep(time.Minute)
			}
			return echo(r)
		})
		start, took := time.Now(), make(chan time.Duration)
		ask := func(count int, prefix string) {
			if _, err := p.Ask(t.Context(), numbered(count, prefix)); err != nil {
				t.Error(err)
			}
			took <- time.Since(start)
		}
		// The quick send gets one slot, and waits for the other until it has nothing left.
		go ask(1, "slow")
		synctest.Wait()
		go ask(3, "quick")
		if first := <-took; first != 3*time.Second {
			t.Errorf("three quick calls took %v", first)
		}
		<-took
	})
}
