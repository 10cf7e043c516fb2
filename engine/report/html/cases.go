package html

import (
	"iter"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/engine/report/internal/show"
)

const (
	// maxCases is shared out among the tests, so that a test with many failures hides no other's.
	maxCases = 2000
	// maxCaseText bounds the bytes of text in all cases together.
	maxCaseText = 4 << 20
	lineWidth   = 600
	maxWords    = 200
	maxSlots    = 50
)

// caseList is the searchable part of the page.
type caseList struct {
	Groups []*group
	// Shown and Total count cases, and Silent the recordings that there was no room for.
	Shown, Total, Silent int
}

// Left counts the cases that the page leaves out.
func (l caseList) Left() int { return l.Total - l.Shown }

// group holds the cases of one test, or a speech task's unperturbed rows.
type group struct {
	Index int
	Name  string
	Cases []*caseView
	// total is how many cases the run has for the group, and room how many of them the page takes.
	total, room, textRoom int
}

type caseView struct {
	Where, Message, Shrinking string
	Status                    show.Status
	// Lines show the minimal case if there is one, and Whole then has the case as it first failed.
	Lines, Whole []show.Line
	Words        []report.AlignedWord
	MoreWords    int
	Slots        []report.Slot
	Audio        *clip
	// Unperturbed says that the recording is the row's own, and not the one that the model heard.
	Unperturbed bool
	speech      *report.Speech
}

func newCaseView(c *report.Case, data report.Data, width int) *caseView {
	small := show.Smallest(c)
	v := &caseView{
		Where: show.Where(c, data), Message: show.Message(small.Message), Shrinking: show.Shrinking(c),
		Status: show.VerdictStatus(c.Verdict), Lines: show.Lines(small, data, width),
	}
	if small != c && !c.Redacted {
		v.Whole = show.Lines(c, data, width)
	}
	if small.Speech != nil && !c.Redacted {
		v.addSpeech(small, data, width)
	}
	return v
}

// addSpeech draws the alignment and the slots in full, in place of their one-line forms.
func (v *caseView) addSpeech(c *report.Case, data report.Data, width int) {
	s := c.Speech
	v.speech = &report.Speech{Audio: s.Audio, Clip: s.Clip}
	v.Unperturbed = c.Original != nil && s.Clip == ""
	if s.Speaker != "" {
		v.Where += " · speaker " + show.Name(s.Speaker)
	}
	v.Words, v.MoreWords = firstWords(s.Alignment)
	v.Slots = s.Slots[:min(len(s.Slots), maxSlots)]
	v.Lines = slices.Concat(show.Inputs(c, data, width), show.Intent(s, width), show.Outputs(c, width))
}

func (v *caseView) size() int {
	const markup = 40
	size := len(v.Message) + markup*(len(v.Words)+len(v.Slots))
	for _, l := range slices.Concat(v.Lines, v.Whole) {
		for _, part := range l.Parts {
			size += len(part.Text) + markup
		}
	}
	return size
}

func newCaseList(r *report.Report, options Options, _ *links) (caseList, error) {
	var list caseList
	byTest := map[string]*group{}
	for i := range r.Tests {
		if t := &r.Tests[i]; t.Failed+t.Errors > 0 {
			byTest[t.Name] = &group{Index: i, Name: show.Name(t.Name), total: t.Failed + t.Errors}
			list.Groups = append(list.Groups, byTest[t.Name])
		}
	}
	// The tests that decide the verdict come first.
	rank := func(g *group) int {
		if show.StatusOf(&r.Tests[g.Index]).Bad() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(list.Groups, func(a, b *group) int { return rank(a) - rank(b) })
	rows := &group{Index: len(r.Tests), Name: "unperturbed rows", total: r.Rows}
	if options.Rows != nil {
		list.Groups = append(list.Groups, rows)
	}
	shareRoom(list.Groups)
	if options.Cases == nil {
		options.Cases = samples(r)
	}
	failures := func(c *report.Case) *group {
		if c.Verdict == report.Fail || c.Verdict == report.Error {
			return byTest[c.Test]
		}
		return nil
	}
	if err := fill(options.Cases, failures, len(byTest), r.Data); err != nil {
		return list, err
	}
	if options.Rows != nil {
		if err := fill(options.Rows, func(*report.Case) *group { return rows }, 1, r.Data); err != nil {
			return list, err
		}
	}
	for _, g := range list.Groups {
		list.Shown += len(g.Cases)
		list.Total += max(g.total, len(g.Cases))
	}
	list.Silent = addAudio(list.Groups, options.Audio)
	return list, nil
}

// shareRoom gives each group an equal share, and passes on what the small ones do not need.
func shareRoom(groups []*group) {
	left := maxCases
	for i, g := range slices.SortedStableFunc(slices.Values(groups), func(a, b *group) int { return a.total - b.total }) {
		g.room = max(1, min(g.total, left/(len(groups)-i)))
		g.textRoom = maxCaseText / len(groups)
		left -= g.room
	}
}

// fill reads cases until each of the open groups is full.
func fill(cases iter.Seq2[report.Case, error], groupOf func(*report.Case) *group, open int, data report.Data) error {
	if open == 0 {
		return nil
	}
	full := func(g *group) bool { return len(g.Cases) >= g.room || g.textRoom <= 0 }
	for c, err := range cases {
		if err != nil {
			return err
		}
		g := groupOf(&c)
		if g == nil || full(g) {
			continue
		}
		view := newCaseView(&c, data, lineWidth)
		g.Cases, g.textRoom = append(g.Cases, view), g.textRoom-view.size()
		if full(g) {
			if open--; open == 0 {
				break
			}
		}
	}
	return nil
}

func samples(r *report.Report) iter.Seq2[report.Case, error] {
	return func(yield func(report.Case, error) bool) {
		for i := range r.Tests {
			for _, c := range r.Tests[i].Samples {
				c.Test = r.Tests[i].Name
				if !yield(c, nil) {
					return
				}
			}
		}
	}
}

// firstWords takes apart the runs of hits that a long alignment has, up to maxWords.
func firstWords(alignment []report.AlignedWord) (words []report.AlignedWord, more int) {
	add := func(word report.AlignedWord) {
		if len(words) < maxWords {
			words = append(words, word)
		} else {
			more++
		}
	}
	for _, step := range alignment {
		if step.Op != report.OpHit {
			add(step)
			continue
		}
		for word := range strings.SplitSeq(step.Expected, " ") {
			add(report.AlignedWord{Op: report.OpHit, Expected: word, Actual: word})
		}
	}
	return words, more
}
