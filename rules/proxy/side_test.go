package proxy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jostle/jostle/rules/proxy"
)

func noTicketWhere(where, action string) string {
	return fmt.Sprintf("[[test]]\nname = 'picky'\noperator = 'not_contains'\nvalue = %q\nwhere = %q\naction = %q\n", ticket, where, action)
}

func TestAWhereOnTheReplyPicksItsSideTextsToo(t *testing.T) {
	const calls = "any(tool_calls, .name == 'send')"
	for where, picks := range map[string]bool{
		calls: true, "not " + calls: false, "output == 'Hi'": true, "output != 'Hi'": false,
		"finish_reason != nil": true, "finish_reason == nil": false, "(row.finish_reason ?? '') != ''": true,
	} {
		for _, action := range []string{"block", "mask", "log"} {
			policy := compile(t, noTicketWhere(where, action))
			eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
				for _, texts := range [][2]string{{"Hm " + ticket, "{}"}, {"Hm", `{"a":"` + ticket + `"}`}} {
					var outcomes []proxy.Outcome
					reply := post(newProxy(t, policy, proxy.Options{
						Transport: says(script{letters(texts[0]), letters(texts[1]), [][]string{letters("Hi")}}),
						Observe:   func(o proxy.Outcome) { outcomes = append(outcomes, o) },
					}), f.path, "{}")
					h, want := f.hear(t, reply), "Hi"+texts[0]+texts[1]
					switch {
					case picks && action == "block":
						want = ""
					case picks && action == "mask":
						want = strings.ReplaceAll(want, ticket, stars)
					}
					leaks := picks && action != "log" && strings.Contains(reply.Body.String(), "#")
					if h.text()+h.reasoning+h.arguments != want || h.filtered != (want == "") || leaks {
						t.Errorf("%s where %s: got %+v, want %s", action, where, h, want)
					}
					if len(outcomes) != 1 || (len(outcomes[0].Elsewhere) == 1) != picks || outcomes[0].Decision.Allow == h.filtered {
						t.Errorf("%s where %s: the outcomes are %+v", action, where, outcomes)
					}
				}
			})
		}
	}
}

func TestAnEarlyMaskHidesNothingFromARuleThatWaits(t *testing.T) {
	const digits = "[[test]]\noperator = 'not_matches'\nvalue = '\\d'\naction = 'mask'\n"
	eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
		s := script{letters("7 " + ticket), letters(`{"a":"7 ` + ticket + `"}`), nil}
		h := f.hear(t, through(t, compile(t, digits+noTicketWhere("len(tool_calls) > 0", "mask")), f.path, says(s)))
		if h.reasoning != "* "+stars || h.arguments != `{"a":"* `+stars+`"}` {
			t.Errorf("got %+v", h)
		}
	})
}

func TestARuleOnCallsSeesThemBeforeMasking(t *testing.T) {
	const masking = "[[test]]\noperator = 'not_contains'\nvalue = '" + ticket + "'\naction = 'mask'\n"
	for comparison, blocks := range map[string]bool{"!=": true, "==": false} {
		policy := compile(t, masking+fmt.Sprintf("[[test]]\nassert = \"tool_calls[0].arguments.a %s '%s'\"", comparison, ticket))
		eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
			h := f.hear(t, through(t, policy, f.path, says(script{nil, letters(`{"a":"` + ticket + `"}`), nil})))
			if h.filtered != blocks || !blocks && h.arguments != `{"a":"`+stars+`"}` {
				t.Errorf("%s: got %+v", comparison, h)
			}
		})
	}
}

func TestWhatIsForbiddenMayComeWithTheReply(t *testing.T) {
	policy := compile(t, `test = [{assert = "not icontains(output, tool_calls[0].name + '!')", action = "mask"}]`)
	eachWay(t, func(t *testing.T, f format, _ bool, says func(script) upstream) {
		if h := f.hear(t, through(t, policy, f.path, says(script{letters("So send!"), letters("{}"), nil}))); h.reasoning != "So *****" {
			t.Errorf("got %+v", h)
		}
	})
}

func TestTheTextAroundChoicesMeetsARuleThatPicksOne(t *testing.T) {
	const reply = `{"citations":["` + ticket + `"],"choices":[{"message":{"content":"a"}},{"index":1,"message":{"content":"b"}}]}`
	for where, want := range map[string]string{"output == 'b'": stars, "output == 'c'": ticket} {
		if got := through(t, compile(t, noTicketWhere(where, "mask")), chatPath, sending(reply)).Body.String(); !strings.Contains(got, want) {
			t.Errorf("where %s: got %s", where, got)
		}
	}
}

func TestAKeyOfTheProtocolMayHaveADigit(t *testing.T) {
	policy := compile(t, `test = [{operator = "not_matches", value = '\d', where = "output != ''"}]`)
	for key, passes := range map[string]bool{"ephemeral_5m_input_tokens": true, "card_4111": false, "5": false} {
		reply := `{"content":[{"type":"text","text":"Hi"}],"usage":{"` + key + `":0}}`
		if got := through(t, policy, "/v1/messages", sending(reply)).Body.String(); (got == reply) != passes {
			t.Errorf("got %s", got)
		}
	}
}
