package function

import (
	"slices"
	"strings"
	"testing"
)

func TestSentences(t *testing.T) {
	for _, marked := range []string{
		"The U.S. Senate meets on Monday.",
		"It was written by J. K. Marlow.",
		"John F. Kennedy met Gen. Lee and Sen. Ortiz.",
		"My name is J. Marlow.",
		"Ask Dr. A. Lee, a Ph.D. Fellow at the U.N. Office.",
		"See Fig. 3 and No. 5.",
		"We met on Jan. 5, 2020, at 5 p.m. Eastern Time.",
		"Le livre de É. Zola.",
		"Prof. R. T. Okafor left the U.K. Treasury on Oct. 3, 2021.|She now advises Gov. Reyes in Washington, D.C.|Her book is out.",
		"A letter from W. E. B. Du Bois hangs in the L.A. County Museum.|Entry is free.",
		"1. Go home.|2. Sleep.",
		"I live in the U.S.|It's big.",
		"We chose plan B.|Nobody minded.",
		"Take vitamin C.|Oranges have it.",
		"The answer is B.|Paris is the capital.",
		"So do I.|Thanks.",
		"I said no.|5 Danes left.",
		"We close at 5 p.m.|Visitors must leave.",
		"We close at 5 p.m.|Monday is a holiday.",
		"He works at Acme Inc.|Sales are up.",
		"Go to example.io.|Prices are there.",
		"I count 12.|Bob counts 13.",
	} {
		if got := splitSentences(strings.ReplaceAll(marked, "|", " ")); !slices.Equal(got, strings.Split(marked, "|")) {
			t.Errorf("%s: got %q", marked, got)
		}
	}
}
