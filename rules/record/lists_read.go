package record

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/internal/order"
	"github.com/jostle/jostle/rules/internal/value"
)

// textKeys are where an object may have its text, the likeliest first.
var textKeys = []string{"text", "content", "page_content", "passage", "passage_text", "paragraph_text", "chunk", "body", "snippet", "document"}

// textKey returns the key of an object's text: a usual one, or that of its only text.
func textKey(object map[string]any) (key string, found bool) {
	for _, key := range textKeys {
		if _, isText := object[key].(string); isText {
			return key, true
		}
	}
	for name, member := range object {
		if _, isText := member.(string); isText && len(object) == 1 {
			return name, true
		}
	}
	return "", false
}

// PassageText returns a text as it is, and the text of an object that has one.
func PassageText(v any) (string, bool) {
	object, isObject := v.(map[string]any)
	if !isObject {
		return scalar(v)
	}
	key, found := textKey(object)
	text, _ := object[key].(string)
	return text, found
}

// WithText returns the entry with another text, and all else that it has.
func (e Entry) WithText(text string) Entry {
	if e.Text == text {
		return e
	}
	if e.Text = text; e.Object == nil {
		return e
	}
	e.Object = maps.Clone(e.Object)
	parts, _ := e.Object["content"].([]any)
	if i := lastTextPart(parts); i >= 0 && e.Object["role"] != nil {
		parts = slices.Clone(parts)
		part := maps.Clone(parts[i].(map[string]any))
		part["text"], parts[i], e.Object["content"] = text, part, parts
		return e
	}
	key, _ := textKey(e.Object)
	if _, isContent := e.Object["content"].(string); isContent && e.Object["role"] != nil {
		key = "content"
	}
	e.Object[key] = text
	return e
}

// ReadPassages takes a list of texts or objects. One text or object alone is a list of one.
func (l *Lists) ReadPassages(cell any) error {
	items, isList := list(cell)
	switch text, _ := cell.(string); {
	case cell == nil:
		return errors.New("is missing or null")
	case isList || blank(cell):
	case strings.HasPrefix(text, `["`) || strings.HasPrefix(text, `['`) || strings.HasPrefix(text, `[{`):
		return errors.New("starts as a list, but is neither JSON nor a list as Python prints it")
	default:
		items = []any{cell}
	}
	passages := make([]Entry, len(items))
	for i, item := range items {
		text, found := PassageText(item)
		if !found {
			return fmt.Errorf("has no text in item %d, which must be a text or an object with one of the keys %s", i, strings.Join(textKeys, ", "))
		}
		object, _ := item.(map[string]any)
		passages[i] = Entry{Text: text, Object: object, From: i}
	}
	l.Passages = passages
	return nil
}

// ReadOptions takes a list of texts, or of objects with a text and perhaps a label; an object with the
// lists text and label; or an object that has each text under its label.
func (l *Lists) ReadOptions(cell any) error {
	items, labels := optionsOf(Held(cell))
	if len(items) < 2 {
		return fmt.Errorf("is %s, not a list of two or more options", Shown(cell))
	}
	options := make([]Entry, len(items))
	for i, item := range items {
		text, found := PassageText(item)
		if !found {
			return fmt.Errorf("has no text in item %d", i)
		}
		if object, _ := item.(map[string]any); object["label"] != nil && len(object) > 1 {
			labels = append(labels, object["label"])
		}
		options[i] = Entry{Text: text, From: i}
	}
	if len(labels) > 0 && len(labels) != len(options) {
		return fmt.Errorf("has %d labels for %d options", len(labels), len(options))
	}
	for _, label := range labels {
		l.GivenLabels = append(l.GivenLabels, Written(label))
	}
	l.Options = options
	return nil
}

func optionsOf(v any) (items, labels []any) {
	object, isObject := v.(map[string]any)
	if !isObject {
		items, _ = list(v)
		return items, nil
	}
	if texts, isList := list(object["text"]); isList {
		labels, _ = list(object["label"])
		return texts, slices.Clip(labels)
	}
	keys := slices.Sorted(maps.Keys(object))
	// So 10 follows 9.
	order.By(keys, func(a, b string) int { return len(a) - len(b) })
	for _, key := range keys {
		if object[key] != nil {
			items, labels = append(items, object[key]), append(labels, key)
		}
	}
	return items, labels
}

// ReadMessages takes a chat. A last turn of the assistant's is no part of the input, and is returned:
// its calls of tools if it has any, and else its text. An error in an earlier turn does not hide it.
func (l *Lists) ReadMessages(cell any) (reply any, err error) {
	items, isList := list(cell)
	if !isList {
		return nil, fmt.Errorf("is %s, not a list of turns with role and content", Shown(cell))
	}
	turns := make([]Entry, len(items))
	for i, item := range items {
		object := turnOf(item)
		turns[i] = Entry{Text: TurnText(object), Object: object, From: i}
	}
	if last := len(turns) - 1; last >= 0 && turns[last].Object["role"] == "assistant" {
		reply, turns = replyOf(turns[last]), turns[:last]
	}
	for i, turn := range turns {
		if role, _ := turn.Object["role"].(string); role == "" {
			return reply, fmt.Errorf("has no role in item %d; a turn is an object with role and content", i)
		}
	}
	for i, turn := range slices.Backward(turns) {
		if turn.IsUsers() {
			l.Messages, l.LastTurn = turns, i
			return reply, nil
		}
	}
	return reply, errors.New("has no turn with the role user and a text")
}

// IsUsers reports whether a turn is something that the user wrote, as the result of a tool is not.
func (e Entry) IsUsers() bool {
	_, isText := e.Object["content"].(string)
	parts, _ := e.Object["content"].([]any)
	return e.Object["role"] == "user" && (isText || lastTextPart(parts) >= 0)
}

// turnOf also reads ShareGPT's from and value.
func turnOf(item any) map[string]any {
	object, _ := value.Plain(item).(map[string]any)
	if role, _ := object["role"].(string); role != usualRole(role) {
		object = maps.Clone(object)
		object["role"] = usualRole(role)
	}
	from, _ := object["from"].(string)
	if from == "" || object["role"] != nil {
		return object
	}
	return map[string]any{"role": usualRole(from), "content": object["value"]}
}

// usualRole spells a role as APIs do. Otherwise a turn of "User" would go unperturbed, and the
// answer in a last turn of "Assistant" would be sent to the model.
func usualRole(role string) string {
	switch lower := strings.ToLower(strings.TrimSpace(role)); lower {
	case "user", "human":
		return "user"
	case "assistant", "gpt":
		return "assistant"
	case "system", "tool":
		return lower
	}
	return role
}

func replyOf(turn Entry) any {
	if calls, _ := turn.Object["tool_calls"].([]any); len(calls) > 0 {
		return calls
	}
	if blank(turn.Text) {
		return nil
	}
	return turn.Text
}

// TurnText returns a turn's text or, where it has parts, that of the last with a text.
func TurnText(turn map[string]any) string {
	content := turn["content"]
	parts, _ := content.([]any)
	if i := lastTextPart(parts); i >= 0 {
		content = parts[i].(map[string]any)["text"]
	}
	text, _ := content.(string)
	return text
}

func lastTextPart(parts []any) int {
	for i, part := range slices.Backward(parts) {
		object, _ := part.(map[string]any)
		if _, isText := object["text"].(string); isText {
			return i
		}
	}
	return -1
}
