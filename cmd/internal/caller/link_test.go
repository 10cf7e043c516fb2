package caller

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/jostle/jostle/sdk"
)

// answering returns a link to a caller that answers each list of requests with a line.
func answering(t *testing.T, answer func(requests string) string) *Link {
	in, replies := io.Pipe()
	messages, out := io.Pipe()
	t.Cleanup(func() { _ = errors.Join(replies.Close(), messages.Close()) })
	go func() {
		for lines := bufio.NewScanner(messages); lines.Scan(); {
			var message struct{ Requests json.RawMessage }
			if json.Unmarshal(lines.Bytes(), &message) == nil && message.Requests != nil {
				fmt.Fprintln(replies, answer(string(message.Requests)))
			}
		}
	}()
	link, _ := Open(t.Context(), in, out)
	return link
}

func TestEachQuestionGetsItsOwnAnswer(t *testing.T) {
	link := answering(t, func(requests string) string { return requests })
	var asking sync.WaitGroup
	for i := range 50 {
		asking.Go(func() {
			link.Tell("note", i)
			want := fmt.Sprintf("[%d]", i)
			if got, _, err := link.Ask("echo", []byte(want)); err != nil || string(got) != want {
				t.Errorf("asked %s, and got %s, %v", want, got, err)
			}
		})
	}
	asking.Wait()
}

func TestABadReplyStopsTheRun(t *testing.T) {
	for reply, want := range map[string]string{"": "interrupted", `[{"output": 1}]`: "list of 2 answers", `[{"outp`: "list of 2 answers"} {
		model, err := answering(t, func(string) string { return reply }).Adapter(2).New(sdk.Setup{})
		if err != nil {
			t.Fatal(err)
		}
		err = model.Predict(t.Context(), []sdk.Request{{Inputs: []string{"a"}}, {Inputs: []string{"b\nc"}}}, make([]sdk.Answer, 2))
		failure, _ := errors.AsType[*sdk.Failure](err)
		if failure == nil || failure.Kind != sdk.Fatal || !strings.Contains(err.Error(), want) {
			t.Errorf("the reply %q gave %v, and not a fatal %q", reply, err, want)
		}
	}
}
