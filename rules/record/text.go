package record

import (
	"fmt"
	"slices"
	"strings"
)

func textTasks() []Task {
	pairs := [][]string{
		{"premise", "hypothesis"}, {"sentence1", "sentence2"}, {"sentence_1", "sentence_2"},
		{"sentence_a", "sentence_b"}, {"question1", "question2"}, {"text1", "text2"}, {"text_a", "text_b"},
		{"text", "text_pair"}, {"question", "sentence"}, {"query", "passage"},
	}
	classified := slices.Concat(pairs, singles("text", "sentence", "review", "input", "content", "comment", "tweet",
		"message", "utterance", "question", "query", "prompt", "document"))
	return []Task{{
		Name:   "generation",
		Inputs: singles("prompt", "input", "text", "question", "query", "instruction", "message", "sentence", "review"),
		Expected: []string{"expected", "expected_output", "target", "reference", "references", "ground_truth", "openlayer_ground_truth",
			"expected_tool_calls", "reference_tool_calls"},
		Output: []string{"output", "response", "completion", "prediction", "answer", "generated_text", "openlayer_output"},
		read:   readFreeText,
	}, {
		Name:     "classification",
		Inputs:   classified,
		Expected: []string{"expected", "label", "gold_label", "sentiment", "class", "category", "intent", "target", "labels", "ground_truth"},
		Output:   []string{"output", "prediction", "predicted", "predicted_label", "response"},
		expect:   expectLabel, read: readLabel,
	}, {
		Name:     MultiLabel,
		Inputs:   slices.Concat(classified, singles("comment_text")),
		Expected: []string{"expected", "labels", "label", "tags", "categories", "topics", "intents", "classes", "target", "ground_truth"},
		Output:   []string{"output", "prediction", "predictions", "predicted", "predicted_labels", "response", "scores"},
		expect:   expectLabelSet, read: readLabelSet,
	}, {
		Name:     "similarity",
		Inputs:   pairs,
		Expected: []string{"expected", "score", "similarity", "similarity_score", "relatedness_score", "label", "target"},
		Output:   []string{"output", "prediction", "predicted"},
		expect:   expectSimilarity, read: readSimilarity,
	}, {
		Name:     "ner",
		Inputs:   singles("text", "sentence", "tokens", "words", "input"),
		Expected: []string{"expected", "entities", "spans", "ner_tags", "tags", "labels", "label"},
		Output:   []string{"output", "prediction", "predictions", "predicted"},
		Gives:    []string{"entities"},
		expect:   expectEntities, read: readFoundEntities,
	}, {
		Name:     "question-answering",
		Inputs:   append([][]string{{"question", "context"}, {"question", "passage"}}, singles("question", "query", "prompt", "input", "text")...),
		Expected: []string{"expected", "answers", "answer", "target", "reference", "references", "ground_truth"},
		Output:   []string{"output", "prediction", "prediction_text", "response"},
		expect:   expectAnswers, read: readFreeText,
	}, {
		Name:     "summarization",
		Inputs:   singles("document", "article", "text", "source", "dialogue", "input", "prompt"),
		Expected: []string{"expected", "summary", "summaries", "highlights", "target", "reference", "references"},
		Output:   []string{"output", "prediction", "response", "summary_text"},
		read:     readFreeText,
	}, {
		Name: "multiple-choice",
		Inputs: append([][]string{{"context", "question"}, {"passage", "question"}, {"article", "question"}},
			singles("question.stem", "question", "question_stem", "ctx", "goal", "query", "prompt", "input", "text", "sentence")...),
		Options:  []string{"options", "choices", "endings", "question.choices"},
		Expected: []string{"expected", "answer", "answerKey", "answer_key", "label", "gold", "target", "correct_answer", "answer_index", "ground_truth"},
		Output:   []string{"output", "prediction", "predicted", "response"},
		Gives:    []string{"choice"},
		expect:   expectChoice, read: readChoice,
	}}
}

// readFreeText accepts any output, so that a rule can be about a null or an object.
func readFreeText(item *Item) error {
	item.Score = statedConfidence(&item.Answer)
	return nil
}

// expectAnswers turns SQuAD's two layouts, {text: [...]} and [{text: ...}], into a list of texts.
func expectAnswers(item *Item) error {
	textOf := func(v any) any {
		object, _ := v.(map[string]any)
		return firstSet(object["text"], v)
	}
	if inCell, _ := Held(item.Expected).(map[string]any); inCell["text"] != nil && inCell["answer_start"] != nil {
		item.Expected = inCell
	}
	item.Expected = textOf(item.Expected)
	if answers, ok := list(item.Expected); ok {
		texts := make([]any, len(answers))
		for i, answer := range answers {
			texts[i] = textOf(answer)
		}
		item.Expected = texts
	}
	return nil
}

// similarity is never in the thousands, which settles that the comma of 2,500 is a decimal one.
func similarity(v any) (float64, bool) {
	if text, ok := v.(string); ok {
		v = strings.Replace(text, ",", ".", 1)
	}
	return Number(v)
}

func expectSimilarity(item *Item) error {
	switch number, ok := similarity(item.Expected); {
	case ok:
		item.Expected = number
	case blank(item.Expected):
		item.Expected = nil
	default:
		return fmt.Errorf("the expected similarity is %s, not a number; name the column of scores with expected in [data]", Shown(item.Expected))
	}
	return nil
}

func readSimilarity(item *Item) error {
	if text, isText := item.Answer.Output.(string); isText {
		answer, _ := FinalAnswer(text)
		// The output stays whole, for rules about what lies round the number.
		if number, ok := similarity(answer); ok && answer != text {
			item.Score = number
			return nil
		}
	}
	number, ok := similarity(item.Answer.Output)
	if !ok {
		return fmt.Errorf("the output is %s, not a number", Shown(item.Answer.Output))
	}
	item.Answer.Output, item.Score = number, number
	return nil
}
