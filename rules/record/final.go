package record

import (
	"errors"
	"strings"

	"github.com/jostle/jostle/sdk"
)

// reasoningTags open and close the block in which a model thinks before it answers.
var reasoningTags = [...][2]string{
	{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"}, {"<seed:think>", "</seed:think>"}, {"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"}, {"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|channel|>analysis<|message|>", "<|channel|>final<|message|>"},
}

// Declined reports whether an error is a model's choice not to answer.
func Declined(err error) bool {
	failure, isFailure := errors.AsType[*sdk.Failure](err)
	return isFailure && failure.Declined
}

// FinalAnswer returns the part of a reply that is the answer: what follows any reasoning blocks, without
// a code fence round the whole of it. A reply with neither is returned as it is. It reports false for
// one that ends inside its reasoning.
func FinalAnswer(reply string) (answer string, reached bool) {
	answer, reached = afterReasoning(reply)
	if trimmed := strings.TrimSpace(answer); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
		if blocks, around := Fences(trimmed); len(blocks) == 1 && around == "" {
			return blocks[0], true
		}
	}
	return answer, reached
}

func afterReasoning(reply string) (answer string, reached bool) {
	answer = afterOpenReasoning(reply)
	for {
		inside, closing := cutOpeningTag(strings.TrimSpace(answer))
		if closing == "" {
			break
		}
		if _, answer, reached = strings.Cut(inside, closing); !reached {
			return "", false
		}
	}
	if len(answer) == len(reply) {
		return reply, true
	}
	answer = strings.TrimSpace(answer)
	if inside, ok := between(answer, "<answer>", "</answer>"); ok {
		return inside, true
	}
	return answer, true
}

func cutOpeningTag(text string) (inside, closing string) {
	for _, tags := range reasoningTags {
		if inside, ok := strings.CutPrefix(text, tags[0]); ok {
			return inside, tags[1]
		}
	}
	return text, ""
}

// afterOpenReasoning cuts a block that the prompt opened, as some chat templates do, so that the reply
// has only its end. A tag that a sentence or a JSON value quotes ends nothing.
func afterOpenReasoning(reply string) string {
	before, after, found := strings.Cut(reply, "</think>")
	if !found || strings.Contains(before, "<think>") || strings.Count(before, "```")%2 == 1 {
		return reply
	}
	quoted := strings.TrimRight(before, " `'\"") != before && !strings.HasPrefix(after, "\n")
	if _, isJSON := heldJSON(reply); quoted || isJSON {
		return reply
	}
	return after
}

// between returns what a text holds inside a pair of marks, if that is all of it.
func between(text, opening, closing string) (string, bool) {
	inside, opens := strings.CutPrefix(text, opening)
	inside, closes := strings.CutSuffix(inside, closing)
	return strings.TrimSpace(inside), opens && closes && !strings.Contains(inside, closing)
}

// Fences returns what each of a text's Markdown code fences holds, and the text around them. A fence
// that is not closed runs to the end.
func Fences(text string) (blocks []string, around string) {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return nil, strings.TrimSpace(text)
	}
	var prose strings.Builder
	for {
		before, fence, rest := cutOpeningFence(text)
		prose.WriteString(before)
		if fence == "" {
			return blocks, strings.TrimSpace(prose.String())
		}
		var block string
		block, text = cutClosingFence(rest, fence)
		blocks = append(blocks, strings.TrimSpace(withoutLanguage(block)))
	}
}

func cutOpeningFence(text string) (before, fence, rest string) {
	start := 0
	for line := range strings.Lines(text) {
		at := strings.Index(line, "```")
		if strings.HasPrefix(line, "~~~") {
			at = 0
		}
		if at >= 0 {
			rest = strings.TrimLeft(text[start+at:], line[at:at+1])
			return text[:start+at], text[start+at : len(text)-len(rest)], rest
		}
		start += len(line)
	}
	return text, "", ""
}

// cutClosingFence takes only a fence that ends its line, since a string in the code may hold one.
func cutClosingFence(text, fence string) (block, rest string) {
	start := 0
	for line := range strings.Lines(text) {
		if content := strings.TrimRight(line, " \t\r\n"); strings.HasSuffix(content, fence) {
			return text[:start+len(strings.TrimRight(content, fence[:1]))], text[start+len(line):]
		}
		start += len(line)
	}
	return text, ""
}

// withoutLanguage drops the name that may follow an opening fence.
func withoutLanguage(block string) string {
	first, rest, hasLines := strings.Cut(block, "\n")
	first = strings.ToLower(strings.TrimSpace(first))
	isName := first != "" && !isDigit(first[0]) && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz0123456789+#-_") == ""
	if hasLines && isName && !blank(rest) {
		return rest
	}
	if value, named := strings.CutPrefix(block, "json"); named {
		if _, isJSON := heldJSON(value); isJSON {
			return value
		}
	}
	return block
}
