package task

// Comparer is implemented by the scorers of free text. It compares a variant's answer with the
// original's, and a row's with what is expected.
type Comparer interface {
	// Compare is Agrees or Correct. Likeness is under 1 where the answers agree on overlap alone.
	Compare(*Item) (agrees bool, likeness float64)
	// ForJudge returns the answer's text and those with one of which a judge must find it to agree. There
	// are none where the verdict needs no judge, and Compare gives it.
	ForJudge(*Item) (text string, references []string)
}
