package function

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

func textFunctions() []*expression.Function {
	return []*expression.Function{
		onText("fold", "The text with Unicode case folding, so that Straße and STRASSE are equal.",
			`fold(output) == fold(expected)`, sdk.String, func(text string) string { return cases.Fold().String(text) }),
		normalize(),
		onText("words", "The words of a text, by Unicode's rules; in Chinese and Thai, its characters.",
			`"sorry" not in words(lower(output))`, expression.List, func(text string) any { return value.Plain(splitWords(text)) }),
		onText("word_count", "The number of words.",
			`word_count(output) <= 120`, sdk.Int, func(text string) int { return len(splitWords(text)) }),
		onText("sentences", "The sentences of a text, trimmed.",
			`all(sentences(output), len(#) <= 200)`, expression.List, func(text string) any { return value.Plain(splitSentences(text)) }),
		onText("sentence_count", "The number of sentences.",
			`sentence_count(output) <= 3`, sdk.Int, func(text string) int { return len(splitSentences(text)) }),
		onText("is_url", "Whether the whole text is an http, https or ftp address. It is never fetched.",
			`is_url(output)`, sdk.Bool, func(text string) bool { return isURL(strings.TrimSpace(text)) }),
		urls(),
		onText("url_host", "The host of an address in lower case, or nil if the text is none.",
			`all(urls(output), url_host(#) in ["example.com", "docs.example.com"])`, sdk.Any, urlHost),
		onText("is_number", "Whether the text reads as a number.",
			`is_number(output) and output >= 0`, sdk.Bool, func(text string) bool { _, ok := value.Number(text); return ok }),
	}
}

func normalize() *expression.Function {
	f := define("normalize", `The text in a Unicode normal form: "NFC" unless given "NFD", "NFKC" or "NFKD".`,
		`normalize(output) contains "café"`, sdk.String, kinds(sdk.String, sdk.String), nil)
	f.Optional = 1
	f.Bind = func(constants []any) (*expression.Function, error) {
		names, form := []string{"NFC", "NFD", "NFKC", "NFKD"}, norm.NFC
		if len(constants) > 1 {
			name, ok := constants[1].(string)
			if !ok {
				return nil, errNotConstant
			}
			i := slices.Index(names, strings.ToUpper(name))
			if i < 0 {
				return nil, fmt.Errorf("unknown form %q%s", name, near.Hint(name, names))
			}
			form = []norm.Form{norm.NFC, norm.NFD, norm.NFKC, norm.NFKD}[i]
		}
		return calling(func(args []any) (any, error) { return form.String(args[0].(string)), nil }), nil
	}
	return f
}

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

func splitWords(text string) []string {
	var all []string
	for segments := words.FromString(text); segments.Next(); {
		if hasWord(segments.Value()) {
			all = append(all, segments.Value())
		}
	}
	return all
}
