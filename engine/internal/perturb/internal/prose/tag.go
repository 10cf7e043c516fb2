package prose

import (
	"strings"
	"sync"

	"github.com/jdkato/prose/v3/tag"
)

// tagReach is how many words on each side of a word the tagger sees, which is all that its features read.
const tagReach = 2

var tagger = sync.OnceValue(func() *tag.Tagger {
	english, err := tag.New()
	if err != nil {
		panic(err) // The model is embedded, and the tests load it.
	}
	return english
})

// Tag returns the part of speech of word i of an English text as a Penn Treebank tag, such as JJ, NN
// or PRP$, or "" if there is no such word. It costs as much as perturbing several sentences, so ask
// only where the words around leave a doubt. It often takes the "her" of "approved her loan" for an
// object: the tag of the next word tells more.
func (d *Draft) Tag(i int) string {
	words := d.Words()
	if i < 0 || i >= len(words) {
		return ""
	}
	first, last := i, i
	for first > max(0, i-tagReach) && !d.startsSentence(first) {
		first--
	}
	for last < min(len(words)-1, i+tagReach) && d.Spaced(last) {
		last++
	}
	at := 0
	d.tokens = d.tokens[:0]
	for j := first; j <= last; j++ {
		if j == i {
			at = len(d.tokens)
		}
		d.addTokens(j)
	}
	tagger().TagTokens(d.tokens)
	return d.tokens[at].Tag
}

// addTokens cuts word i as the tagger's training data did, and adds the first mark after it.
func (d *Draft) addTokens(i int) {
	w := d.words[i]
	word, clitic := d.Of(w), ""
	if d.Shouted() && word != "I" {
		word = d.ToLower(word)
	}
	if w.Has(Apostrophe) {
		word = strings.ReplaceAll(word, "’", "'")
		cut := strings.LastIndexByte(word, '\'')
		if strings.HasSuffix(word, "n't") {
			cut--
		}
		if cut > 0 {
			word, clitic = word[:cut], word[cut:]
		}
	}
	mark := strings.TrimLeft(d.Text[w.End:], " ")
	if mark != "" && strings.IndexByte(`.,;:!?()"-`, mark[0]) >= 0 {
		mark = mark[:1]
	} else {
		mark = ""
	}
	for _, text := range [...]string{word, clitic, mark} {
		if text != "" {
			d.tokens = append(d.tokens, tag.Token{Text: text})
		}
	}
}
