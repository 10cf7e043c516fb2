package function

import (
	"unicode/utf8"

	"github.com/jostle/jostle/rules/align"
	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/value"
	"github.com/jostle/jostle/sdk"
)

// maxDistanceCells bounds the product of the lengths of two texts, without what they start and end with alike.
const maxDistanceCells = 10_000_000_000

func likenessFunctions() []*expression.Function {
	texts := kinds(sdk.String, sdk.String)
	return []*expression.Function{
		define("edit_distance", "The fewest insertions, deletions and substitutions of characters that turn one text into the other.",
			`edit_distance(output, expected) <= 2`, sdk.Int, texts,
			func(args []any) (any, error) { return distance(args[0].(string), args[1].(string)) }),
		define("similarity", "One minus the edit distance over the longer length: 1 for equal texts, 0 for wholly different ones.",
			`similarity(output, expected) >= 0.9`, sdk.Number, texts,
			func(args []any) (any, error) {
				a, b := args[0].(string), args[1].(string)
				edits, err := distance(a, b)
				longer := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b), 1)
				return float64(longer-edits) / float64(longer), err
			}),
	}
}

// distance is Levenshtein's, within maxDistanceCells.
func distance(first, second string) (int, error) {
	a, b := []rune(first), []rune(second)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if float64(len(a))*float64(len(b)) > maxDistanceCells {
		return 0, value.Brokenf("texts of %d and %d characters are past the limit for an edit distance", len(a), len(b))
	}
	return align.Distance(string(a), string(b)), nil
}
