package text

import (
	"strings"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
)

// reply is a free answer, or a reference, as it is compared: without its reasoning or a fence round it.
type reply struct {
	text  string
	calls []record.Call
	// missing says why there is nothing to compare, as in "is null or missing".
	missing string
	// onlyCalls says that a reference is about the calls, also if it has none, and leaves the text open.
	onlyCalls bool
}

func readReply(output any) reply {
	if output == nil {
		return reply{missing: "is null or missing"}
	}
	text, reached := record.FinalAnswer(record.Written(output))
	if !reached {
		return reply{missing: "ends inside its reasoning"}
	}
	return reply{text: text}
}

// readAnswer also takes the calls that an adapter gives beside the text.
func readAnswer(answer *sdk.Answer) reply {
	r := readReply(answer.Output).withWrittenCalls()
	if calls := record.ListedCalls(answer.Meta[record.ToolCalls]); len(calls) > 0 {
		r.calls, r.missing = append(r.calls, calls...), ""
	}
	return r
}

// withWrittenCalls moves the calls that the text spells out of it.
func (r reply) withWrittenCalls() reply {
	r.text, r.calls = record.CutCalls(r.text)
	return r
}

func (r reply) silent() bool { return blank(r.text) && len(r.calls) == 0 }

// maxLeadInWords is the most prose round a code fence that only presents it.
const maxLeadInWords = 25

// presented returns the code, and the words round it, of a text such as "Here it is:" and one fence.
// Any other text is returned whole.
func presented(text string) (code, leadIn string) {
	if blocks, around := record.Fences(text); len(blocks) == 1 && len(strings.Fields(around)) <= maxLeadInWords {
		return blocks[0], around
	}
	return text, ""
}
