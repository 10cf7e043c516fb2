package record

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// MultiLabel is the task whose answers are sets of labels.
const MultiLabel = "multi-label"

// defaultCutoff is the probability from which a label is given.
const defaultCutoff = 0.5

// LabelSets says how a suite's sets of labels are read. It is safe for concurrent use.
type LabelSets struct {
	classes   []string
	separator string
	// cutoff is nil where the suite gives none.
	cutoff *float64
	// classOf and renamed are by key. renamed has the data's names for the model's labels.
	classOf, renamed map[string]string
	// indexed says that a number is the index of a class, since no class is itself a number.
	indexed bool
}

// NewLabelSets takes the keys classes, label_separator and cutoff of [data], and the model's labels.
func NewLabelSets(classes []string, separator string, cutoff *float64, renamed map[string]string) *LabelSets {
	s := &LabelSets{separator: separator, cutoff: cutoff, classOf: map[string]string{}, renamed: map[string]string{}, indexed: len(classes) > 0}
	for _, class := range classes {
		key, name, _ := Label(class)
		_, isNumber := Number(key)
		s.classes, s.classOf[key], s.indexed = append(s.classes, name), name, s.indexed && !isNumber
	}
	for _, from := range slices.Sorted(maps.Keys(renamed)) {
		s.renamed[labelKey(from)] = renamed[from]
	}
	return s
}

// Cutoff is the score from which a label is given.
func (s *LabelSets) Cutoff() float64 {
	if s.cutoff == nil {
		return defaultCutoff
	}
	return *s.cutoff
}

// Scores reads a recorded score for each label, or is nil.
func (s *LabelSets) Scores(cell any) map[string]float64 {
	form, _ := s.read(cell)
	if items, _ := list(cell); form.scores == nil && len(items) > 0 {
		// Scores that are all 0 or 1 look like flags.
		form.scores = numbersFor(s.classes, items)
	}
	return form.scores
}

func labelKey(value any) string {
	key, _, _ := Label(value)
	return key
}

// spell returns a label as the classes have it, or else without what a model adds round it. A blank one has no key.
func (s *LabelSets) spell(label string, fromModel bool) (key, name string) {
	if key, name, _ = Label(label); fromModel {
		if own, isRenamed := s.renamed[key]; isRenamed {
			key, name, _ = Label(own)
		}
	}
	if class, isClass := s.classOf[key]; isClass {
		return key, class
	}
	if at, isNumber := Number(key); s.indexed && isNumber && at == math.Trunc(at) && 0 <= at && at < float64(len(s.classes)) {
		return labelKey(s.classes[int(at)]), s.classes[int(at)]
	}
	return key, undecorated(name)
}

// set returns each label once, in the order of their keys.
func (s *LabelSets) set(labels []string, fromModel bool) []any {
	names := make(map[string]string, len(labels))
	for _, label := range labels {
		if key, name := s.spell(label, fromModel); key != "" {
			names[key] = max(names[key], name)
		}
	}
	set := make([]any, 0, len(names))
	for _, key := range slices.Sorted(maps.Keys(names)) {
		set = append(set, names[key])
	}
	return set
}

// spellScores gives the highest score to labels that become one, since each stands for itself.
func (s *LabelSets) spellScores(scores map[string]float64, fromModel bool) map[string]float64 {
	if scores == nil {
		return nil
	}
	spelt := make(map[string]float64, len(scores))
	for label, score := range scores {
		key, name := s.spell(label, fromModel)
		if before, twice := spelt[name]; key != "" && (!twice || score > before) {
			spelt[name] = score
		}
	}
	return spelt
}

// reaching returns the labels whose scores reach the cutoff.
func (s *LabelSets) reaching(scores map[string]float64) (labels []string, err error) {
	if len(scores) == 0 {
		return nil, errors.New("cutoff is set under [data], and the answer has no score for each label")
	}
	for label, score := range scores {
		if isProbability := 0 <= score && score <= 1+1e-6; !isProbability && s.cutoff == nil {
			return nil, errors.New("the scores are not all from 0 to 1; say from which one a label is given with cutoff under [data], as in cutoff = 0 for logits")
		}
		if score >= s.Cutoff() {
			labels = append(labels, label)
		}
	}
	return labels, nil
}

func expectLabelSet(item *Item) error {
	s := item.Sets
	if s == nil {
		return nil
	}
	if flags, isObject := Held(item.Expected).(map[string]any); item.Expected == nil || isObject && allNull(flags) {
		item.Expected = nil
		return nil
	}
	form, err := s.read(item.Expected)
	if err == nil && !form.listed {
		err = errors.New("but each label must have a 0 or a 1")
	}
	if err != nil {
		return fmt.Errorf("the expected value is %s, %w", Shown(item.Expected), err)
	}
	set := s.set(form.labels, false)
	for _, label := range set {
		if _, isClass := s.classOf[labelKey(label)]; !isClass && len(s.classes) > 0 {
			return fmt.Errorf("the expected label %s is not among classes under [data]; add it there, or see that label_separator parts the labels", Shown(label))
		}
	}
	item.Expected = set
	return nil
}

func allNull(object map[string]any) bool {
	for _, value := range object {
		if value != nil {
			return false
		}
	}
	return len(object) > 0
}

func readLabelSet(item *Item) error {
	s, answer, fromModel := item.Sets, &item.Answer, !item.Recorded
	if s == nil {
		return nil
	}
	form := setForm{scores: answer.Scores}
	if answer.Output != nil || len(answer.Scores) == 0 {
		var err error
		if form, err = s.read(answer.Output); err != nil {
			return fmt.Errorf("the output is %s, %w", Shown(answer.Output), err)
		}
	}
	// An output's flags serve as scores only where the answer has no others.
	if form.scores == nil || form.listed && len(answer.Scores) > 0 {
		form.scores = answer.Scores
	}
	answer.Scores = s.spellScores(form.scores, fromModel)
	if form.listed && s.cutoff == nil {
		answer.Output = s.set(form.labels, fromModel)
		return nil
	}
	labels, err := s.reaching(form.scores)
	if err == nil {
		answer.Output = s.set(labels, fromModel)
	}
	return err
}
