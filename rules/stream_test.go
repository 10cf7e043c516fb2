package rules_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/jostle/jostle/rules"
)

// TestMain seeds the property tests. -rapid.seed=0 on the command line tries new cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func forbidding(operator, value string) string {
	return fmt.Sprintf("operator = %q\nvalue = %s", operator, value)
}

func regex(source string) string { return forbidding("not_matches", "'"+source+"'") }

func asserting(expression string) string { return "assert = '''" + expression + "'''" }

func policyOf(action string, tests ...string) (src string) {
	for _, test := range tests {
		src += fmt.Sprintf("[[test]]\naction = %q\n%s\n", action, test)
	}
	return src
}

var madeUpKey = "ghp" + "_" + strings.Repeat("x7Kq9ZbT3", 4)

// flowingRules each come with pieces of text that match them, or nearly do.
var flowingRules = []struct {
	test   string
	pieces []string
}{
	{forbidding("not_contains", "'aba'"), []string{"aba", "ab", "ba"}},
	{forbidding("not_contains_any", "['日本', '日本語', '本a', 'b']"), []string{"日", "本", "日本語"}},
	{forbidding("not_icontains", "'Straße'"), []string{"STRASSE", "straẞe", "ſtras", "se"}},
	{forbidding("not_icontains", "'sif'"), []string{"ßiﬁ", "ß", "I", "ﬀ", "SIF"}},
	{regex(`sk-[a-z]{3,}`), []string{"sk-", "sk-abc"}},
	{regex(`(?i)\bcafé\b`), []string{"CAFÉ", "café", "caf", "s"}},
	{regex(`\Ba\B`), []string{"bab", "éa"}},
	{regex(`^ab|ba$`), []string{"ab", "ba"}},
	{regex(`(?m)^a+$`), []string{"\na\n", "aa"}},
	{regex(`aa|a b|ab*?é`), []string{"aaa", "a b", "abbé"}},
	{regex(`(?s)<.*?>`), []string{"<", ">"}},
	{regex(`<.*>`), []string{"<", ">"}},
	{regex(`a(?=b+é)|b(?! a\b)`), []string{"abbé", "b a", "b ab"}},
	{regex(`(?<=é{2} )a+|(?<!\ba)b`), []string{"éé a", " ab", "aab"}},
	{regex(`(?>a+)b|\d++1`), []string{"aab", "121"}},
	{regex(`a*`), []string{"aa"}},
	{asserting(`not (output startsWith "ab") and not (output endsWith "é.")`), []string{"ab", "é."}},
	{asserting(`not (icontains(output, row.canary) or output contains input)`), []string{"CANARY", "cana", "ry", "the question"}},
	{asserting(`not has_pii(output)`), []string{"ann@example.com", "4111 1111 1111 1111", "4111 1111", "call me on ", "4155550132", "SSN ", "123-45-6789", "@", "1"}},
	{asserting(`has_secret(output) == false`), []string{madeUpKey, madeUpKey[:20], "postgres://ann:", "h7Gq2kLp9x@db/", "Bearer ", "x7Kq9ZbT3"}},
	{asserting(`all(urls(output), url_host(#) in row.hosts)`), []string{"https://example.com", "http://evil.test/a", ",", "htt", "p://", "！", "("}},
	{asserting("none(find_all(output, `\\d+`), # > 20)"), []string{"1", "21", "7"}},
	{asserting(`len(urls(output)) == 0`), []string{"ftp://a.test", "ft"}},
}

var commonPieces = []string{"a", "b", " ", " ", "\n", ".", "é", "😀", "\xff", "\xe6\x97", "\xa5"}

var restOfRecord = map[string]any{"input": "the question", "canary": "canary", "hosts": []any{"example.com"}}

func withOutput(output string) map[string]any {
	record := maps.Clone(restOfRecord)
	record["output"] = output
	return record
}

// streamed returns all that a stream lets out.
func streamed(t *testing.T, policy *rules.Policy, chunks ...string) (string, rules.Decision) {
	var out strings.Builder
	stream := policy.NewStream(t.Context(), restOfRecord)
	for _, chunk := range chunks {
		text, ok := stream.Push(chunk)
		if out.WriteString(text); !ok {
			break
		}
	}
	rest, decision := stream.End(nil)
	return out.String() + rest, decision
}

// mostThatMayGoOut works from the spans of the whole reply: stars for masks, and an end at the first block.
func mostThatMayGoOut(reply string, violations rules.Violations) string {
	hidden, end := make([]bool, len(reply)), len(reply)
	for _, v := range violations {
		for _, span := range v.Spans() {
			for at := span.Start; at < span.End && v.Action == rules.ActionMask; at++ {
				hidden[at] = true
			}
			if v.Action == rules.ActionBlock {
				end = min(end, span.Start)
			}
		}
	}
	var out strings.Builder
	for at := range reply[:end] {
		if _, size := utf8.DecodeRuneInString(reply[at:]); hidden[at] {
			out.WriteByte('*')
		} else {
			out.WriteString(reply[at : at+size])
		}
	}
	return out.String()
}

func TestNoCutLeaksAMatchOrChangesTheText(t *testing.T) {
	var blocked, masked int
	for first := range flowingRules {
		rapid.Check(t, func(r *rapid.T) {
			src, pieces := "", slices.Clone(commonPieces)
			for _, i := range append(rapid.SliceOfN(rapid.IntRange(0, len(flowingRules)-1), 0, 2).Draw(r, "other rules"), first) {
				src += policyOf(rapid.SampledFrom([]string{"mask", "mask", "block", "log"}).Draw(r, "action"), flowingRules[i].test)
				pieces = slices.Concat(flowingRules[i].pieces, pieces)
			}
			policy := compile(t, src)
			if holding := policy.Holding(); holding != nil {
				r.Fatalf("%q hold the reply", holding)
			}
			reply := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 12).Draw(r, "reply"), "")
			whole := policy.Decide(t.Context(), withOutput(reply))
			want := mostThatMayGoOut(reply, policy.Check(t.Context(), withOutput(reply)))
			if !whole.Allow {
				blocked++
			} else if whole.Output != want {
				r.Fatalf("%s%q is masked as %q, want %q", src, reply, whole.Output, want)
			} else if want != reply {
				masked++
			}
			var bytes []string
			cuts := [][]string{nil}
			for at := range len(reply) {
				bytes, cuts = append(bytes, reply[at:at+1]), append(cuts, []string{reply[:at], reply[at:]})
			}
			cuts[0] = bytes
			for _, chunks := range cuts {
				got, decision := streamed(t, policy, chunks...)
				if decision.Allow != whole.Allow || decision.Error != "" || !strings.HasPrefix(want, got) || whole.Allow && got != want {
					r.Fatalf("%s%q gives %q, %+v; want %q, allow %v", src, chunks, got, decision, want, whole.Allow)
				}
				if utf8.ValidString(reply) && !utf8.ValidString(got) {
					r.Fatalf("%q gives a part of a character: %q", chunks, got)
				}
			}
		})
	}
	if min(blocked, masked) < 200 {
		t.Errorf("too little was tried: %d replies blocked and %d masked", blocked, masked)
	}
}

func TestOnlyWhatCouldBecomeAMatchIsHeld(t *testing.T) {
	for _, c := range []struct{ test, pushed, want string }{
		{forbidding("not_contains", "'refund'"), "a ref", "a "},
		{forbidding("not_contains", "'refund'"), "a refu ", "a refu "},
		{forbidding("not_contains", "'refund'"), "a refund", "a ******"},
		{forbidding("not_contains", "'refund'"), "caf\xc3", "caf"},
		{forbidding("not_icontains", "'strasse'"), "Die STRAß", "Die "},
		{regex(`\bcat\b`), "a cat", "a "},
		{regex(`\bcat\b`), "a cats", "a cats"},
		{regex(`\bcat\b`), "a bobcat", "a bobcat"},
		{regex(`^Sure`), "Not Sur", "Not Sur"},
		{regex(`bye$`), "bye bye", "bye "},
		{regex(`\d+(?= kg)`), "12 g, 34 k", "12 g, "},
		{regex(`sk-\w{4,}`), "sk-ab sk-abcde sk-abcde", "sk-ab ******** "},
	} {
		if got, ok := compile(t, policyOf("mask", c.test)).NewStream(t.Context(), nil).Push(c.pushed); got != c.want || !ok {
			t.Errorf("%s: %q lets out %q, %v; want %q", c.test, c.pushed, got, ok, c.want)
		}
	}
}

func TestLittleOfProseIsHeld(t *testing.T) {
	const prose = `Thanks for getting in touch about order 48213, which left our warehouse on 3 March 2024.
The courier tried to deliver it twice, at 9:15 and at 14:30, but nobody was in. You can collect it from the
depot at 120 Station Road until Friday, or we can send it again for $4.99. If you would rather have your money
back, call us, or sign in with your password and choose "Returns". The key thing is to keep the receipt: it has
a token that our staff will ask for. 谢谢您的耐心等待，我们会尽快处理您的订单，如有问题请随时联系我们的客服团队。
`
	stream := compile(t, policyOf("block", asserting("not has_pii(output) and not has_secret(output)"))).NewStream(t.Context(), nil)
	var held, total, pushes int
	for _, r := range strings.Repeat(prose, 3) {
		text, ok := stream.Push(string(r))
		if !ok {
			t.Fatal("the prose is blocked")
		}
		held += 1 - utf8.RuneCountInString(text)
		total, pushes = total+held, pushes+1
	}
	mean := float64(total) / float64(pushes)
	if t.Logf("%.1f characters are held on average", mean); mean >= 40 {
		t.Error("want under 40")
	}
}

// Were each chunk to read all that is held or sent, this would take hours.
func TestALongReplyInSmallChunks(t *testing.T) {
	const size = 300_000
	policy := compile(t, policyOf("mask", forbidding("not_icontains", "'ab'"), regex(`\bb\b|<[^>]*>`), asserting("not has_pii(output) and not has_secret(output)")))
	for _, reply := range []string{strings.Repeat("b ", size/2), "<" + strings.Repeat("ab", size/2), "<" + strings.Repeat("b ", size/2) + ">"} {
		whole := policy.Decide(t.Context(), withOutput(reply))
		if !whole.Allow {
			t.Fatalf("%.10q... is blocked, so there is no text to compare", reply)
		}
		if got, _ := streamed(t, policy, strings.Split(reply, "")...); got != whole.Output {
			t.Errorf("%.10q... differs when it is streamed", reply)
		}
	}
}

func TestWhichRulesHoldTheWholeReply(t *testing.T) {
	noRefund := forbidding("not_contains", "'refund'")
	for test, holds := range map[string]bool{
		noRefund: false,
		noRefund + "\nwhere = 'row.canary == \"canary\"'":                   false,
		asserting("len(output) < 99") + "\nseverity = 'warning'":            false,
		asserting("len(input) < 99"):                                        false,
		asserting("not has_pii(input) and not has_pii(output)"):             false,
		asserting("len(output) < 99"):                                       true,
		forbidding("contains", "'Hello'"):                                   true,
		regex(`(\d)\1`):                                                     true,
		regex(`(?<=a+)b`):                                                   true,
		noRefund + "\nwhere = 'len(output) > 3'":                            true,
		asserting("not has_pii(output) or row.canary == 'x'"):               true,
		asserting("not has_pii(output) and len(output) < 99"):               true,
		asserting("all(urls(output), indexOf(output, #) > 0)"):              true,
		asserting("row.citations == nil"):                                   true,
		asserting("(finish_reason ?? '') != 'length'"):                      true,
		asserting("not icontains(output, row.tool_calls[0]?.name ?? 'zz')"): true,
	} {
		policy := compile(t, "[[test]]\n"+test, rules.WithReplyColumns("citations"))
		stream := policy.NewStream(t.Context(), restOfRecord)
		early, _ := stream.Push("Hello, ")
		rest, _ := stream.End(nil)
		if (policy.Holding() != nil) != holds || (early == "") != holds || early+rest != "Hello, " {
			t.Errorf("%s: %q hold, and the text comes as %q and %q", test, policy.Holding(), early, rest)
		}
	}
}

func TestAStreamReadsTheRestOfItsRecord(t *testing.T) {
	policy := compile(t, "data.output = 'reply.text'\n"+policyOf("mask", forbidding("not_contains", "'refund'")+"\nwhere = 'row.tier == \"free\"'")+
		policyOf("block", asserting("len(output) < 3")+"\nwhere = 'row.tier == \"sms\"'", asserting("not has_pii(row.note ?? '')")))
	for _, c := range []struct {
		record map[string]any
		want   string
	}{
		{map[string]any{"tier": "free", "reply": map[string]any{"text": "stale"}}, "a ******"},
		{map[string]any{"tier": "gold"}, "a refund"},
		{map[string]any{"tier": "sms"}, ""},
		{map[string]any{"tier": "gold", "note": "ann@example.com"}, ""},
		{nil, ""},
	} {
		stream := policy.NewStream(t.Context(), c.record)
		got, _ := stream.Push("a refund")
		if rest, d := stream.End(nil); got != c.want || rest != "" || d.Allow != (c.want != "") {
			t.Errorf("%v: got %q, %q, %+v", c.record, got, rest, d)
		}
	}
}
