// Package text holds the tasks whose input is text.
package text

import "github.com/jostle/jostle/engine/internal/task"

// Specs returns the text tasks, the default one first.
func Specs() []task.Spec {
	return []task.Spec{generation(), classification(), similarity(), ner(), questionAnswering(), summarization(), multipleChoice(), multiLabel()}
}

func generation() task.Spec {
	return task.Spec{
		Name:     "generation",
		FreeText: true,
		Metrics:  append(overlapMetrics(), callMetrics()...),
		New:      newFreeText(byRougeL),
	}
}

func questionAnswering() task.Spec {
	return task.Spec{
		Name:     "question-answering",
		FreeText: true,
		Metrics:  overlapMetrics(),
		New:      newFreeText(byTokenF1),
	}
}

func summarization() task.Spec {
	return task.Spec{
		Name:     "summarization",
		FreeText: true,
		Metrics:  overlapMetrics(),
		New:      newFreeText(byRouge2),
	}
}

func overlapMetrics() []task.Metric {
	return []task.Metric{
		{Name: "exact_match", Doc: "The share of outputs equal to a reference, without case, punctuation or articles."},
		{Name: "token_f1", Doc: "The mean F1 of the words shared with the best reference, normalised as for exact_match."},
		{Name: "rouge1", Doc: "The mean F-measure of the words shared with the best reference."},
		{Name: "rouge2", Doc: "The mean F-measure of the pairs of words shared with the best reference."},
		{Name: "rougeL", Doc: "The mean F-measure of the longest common subsequence with the best reference."},
	}
}

func callMetrics() []task.Metric {
	return []task.Metric{
		{Name: "tool_call_accuracy", Doc: "The share of rows with just the expected calls of tools, arguments included."},
		{Name: "tool_name_accuracy", Doc: "The share of rows that call just the expected tools, with any arguments."},
		{Name: "tool_call_precision", Doc: "The share of calls that were expected."},
		{Name: "tool_call_recall", Doc: "The share of expected calls that were made."},
		{Name: "tool_call_f1", Doc: "The harmonic mean of tool_call_precision and tool_call_recall."},
	}
}

func multipleChoice() task.Spec {
	return task.Spec{
		Name:          "multiple-choice",
		KeepsMistakes: true,
		Metrics: []task.Metric{
			{Name: "accuracy", Doc: "The share of rows whose reply names the right option."},
			{Name: "unreadable_rate", Unlabelled: true, Doc: "The share of replies that name no option, or several."},
			{Name: "position_bias", Doc: "The most by which one position's share of the choices exceeds its share of the right answers."},
		},
		New: newChooser,
	}
}

func classification() task.Spec {
	return task.Spec{
		Name:          "classification",
		KeepsMistakes: true,
		Metrics: []task.Metric{
			{Name: "accuracy", Doc: "The share of rows with the expected label."},
			{Name: "precision", Doc: "Precision of the positive class where there are two classes, else the mean over classes."},
			{Name: "recall", Doc: "Recall of the positive class where there are two classes, else the mean over classes."},
			{Name: "f1", Doc: "F1 of the positive class where there are two classes, else macro_f1."},
			{Name: "macro_f1", Doc: "The unweighted mean of the F1 of each class."},
			{Name: "ece", Doc: "Expected calibration error: the mean gap between confidence and accuracy, in ten bins."},
			{Name: "overconfidence", Doc: "Like ece, for the bins whose confidence exceeds their accuracy, weighted by confidence."},
			{Name: "aurc", Doc: "The area under the curve of error rate against the share of most confident rows kept. Lower is better."},
			{Name: "sensitivity", Unlabelled: true, Doc: "How far a perturbation moves the entropy of the scores, with a penalty for a confident change of label."},
		},
		New: newClassifier,
	}
}

func similarity() task.Spec {
	return task.Spec{
		Name: "similarity",
		Metrics: []task.Metric{
			{Name: "pearson", Doc: "The linear correlation of the outputs with the expected scores."},
			{Name: "spearman", Doc: "The rank correlation of the outputs with the expected scores."},
		},
		New: newSimilarity,
	}
}

func ner() task.Spec {
	return task.Spec{
		Name: "ner",
		Metrics: []task.Metric{
			{Name: "precision", Doc: "The share of found entities that have the span and type of a labelled one."},
			{Name: "recall", Doc: "The share of labelled entities that were found."},
			{Name: "f1", Doc: "The harmonic mean of precision and recall, over all entities."},
			{Name: "macro_f1", Doc: "The unweighted mean of the F1 of each entity type."},
		},
		New: newTagger,
	}
}
