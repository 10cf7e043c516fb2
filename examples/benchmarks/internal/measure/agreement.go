package measure

// Outcome is a case: the model's label for the original row, and whether its variant kept it.
type Outcome struct {
	Test, Original, Label string
	Pass                  bool
}

// CheckAgreement fails unless jostle ran LangTest's cases, with the same labels. Where exact says that
// both tools make the same text of a row, they must reach the same verdict too.
func CheckAgreement(ours, theirs []Outcome, exact func(test string) bool) {
	byCase := map[[2]string]Outcome{}
	for _, c := range ours {
		byCase[[2]string{c.Test, c.Original}] = c
	}
	matched := 0
	for _, want := range theirs {
		got, ok := byCase[[2]string{want.Test, want.Original}]
		if !ok {
			continue
		}
		if matched++; got.Label != want.Label || exact(want.Test) && got.Pass != want.Pass {
			Fail("jostle has %+v, and LangTest %+v", got, want)
		}
	}
	if matched == 0 || matched < len(theirs)*99/100 {
		Fail("jostle ran only %d of LangTest's %d cases", matched, len(theirs))
	}
}
