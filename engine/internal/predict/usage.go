package predict

import (
	"math"
	"sync"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// maxTokens is more than any one call takes, and keeps the sums from overflowing.
const maxTokens = 1 << 31

// usageShapes has the keys that add up to the tokens in and out, for OpenAI, Anthropic and Gemini.
var usageShapes = [...]struct{ input, output []string }{
	{[]string{"prompt_tokens"}, []string{"completion_tokens"}},
	{[]string{"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"}, []string{"output_tokens"}},
	{[]string{"promptTokenCount"}, []string{"candidatesTokenCount", "thoughtsTokenCount"}},
}

// usageOf is false for an answer whose tokens are missing, or are not counts.
func usageOf(a *sdk.Answer) (report.Usage, bool) {
	given, ok := a.Meta["usage"].(map[string]any)
	for i := 0; ok && i < len(usageShapes); i++ {
		if shape := usageShapes[i]; given[shape.input[0]] != nil {
			input, inputOK := sumTokens(given, shape.input)
			output, outputOK := sumTokens(given, shape.output)
			return report.Usage{InputTokens: input, OutputTokens: output}, inputOK && outputOK
		}
	}
	return report.Usage{}, false
}

func sumTokens(usage map[string]any, keys []string) (sum int, ok bool) {
	for _, key := range keys {
		var count float64
		switch n := usage[key].(type) {
		case nil:
		case int:
			count = float64(n)
		case int64:
			count = float64(n)
		case float64:
			count = n
		default:
			return 0, false
		}
		if count < 0 || count >= maxTokens || count != math.Trunc(count) {
			return 0, false
		}
		sum += int(count)
	}
	return sum, true
}

// costOf is nil without a price. It is rounded, so that 0.15 for a million tokens does not show as 0.15000000000000002.
func costOf(usage report.Usage, price *suite.Price) *float64 {
	if price == nil {
		return nil
	}
	millionths := float64(usage.InputTokens)*price.Input + float64(usage.OutputTokens)*price.Output
	return new(math.Round(millionths*1e6) / 1e12)
}

// meter adds up the tokens of a model's calls, those that gave no usable answer included.
type meter struct {
	mu                 sync.Mutex
	usage              report.Usage
	metered, unmetered int
}

func (m *meter) add(answers []sdk.Answer, batchErr error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range answers {
		if usage, ok := usageOf(&answers[i]); ok {
			m.usage.InputTokens += usage.InputTokens
			m.usage.OutputTokens += usage.OutputTokens
			m.metered++
		} else if answers[i].Err == nil && batchErr == nil {
			m.unmetered++
		}
	}
}

// fill leaves the cost out where no tokens are known, since it would read as nothing to pay.
func (m *meter) fill(entry *report.Model, price *suite.Price) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.metered == 0 && price == nil {
		return
	}
	if entry.Unmetered = m.unmetered; m.metered > 0 || m.unmetered == 0 {
		entry.Usage, entry.Cost = new(m.usage), costOf(m.usage, price)
	}
}
