package parity

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/report"
)

// Record is what a program made of a config.
type Record struct {
	// Verdicts has a text for each provider with each prompt, and in it a letter for each row: Pass, Fail or Error.
	Verdicts []string `json:"verdicts"`
	Requests []string `json:"requests"`
}

// RecordPath names the file that has promptfoo's record of a config.
func RecordPath(config string) string { return strings.TrimSuffix(config, ".yaml") + ".promptfoo.json" }

// ReadRecord returns promptfoo's record of a config.
func ReadRecord(config string) (record Record, err error) {
	text, err := os.ReadFile(RecordPath(config))
	if err == nil {
		err = json.Unmarshal(text, &record)
	}
	return record, err
}

// Add counts a verdict, P, F or E, on a row of a cell, both from 0. The worst one stands.
func (r *Record) Add(cell, row int, verdict byte) {
	for len(r.Verdicts) <= cell {
		r.Verdicts = append(r.Verdicts, "")
	}
	letters := []byte(r.Verdicts[cell] + strings.Repeat("-", max(0, row+1-len(r.Verdicts[cell]))))
	const order = "-PFE"
	if strings.IndexByte(order, verdict) > strings.IndexByte(order, letters[row]) {
		letters[row] = verdict
	}
	r.Verdicts[cell] = string(letters)
}

// AddRun counts the cases of jostle's run of a cell. A test that only reports decides nothing, and none may be skipped.
func (r *Record) AddRun(cell int, run *report.Report, cases []*report.Case) error {
	reportsOnly := map[string]bool{}
	for _, test := range run.Tests {
		if reportsOnly[test.Name] = test.Threshold == "true"; test.Verdict == report.Skip {
			return fmt.Errorf("%s is skipped: %s", test.Name, test.Reason)
		}
	}
	for _, c := range cases {
		verdict := strings.ToUpper(string(c.Verdict))[0]
		if reportsOnly[c.Test] && c.Verdict == report.Fail {
			verdict = 'P'
		}
		r.Add(cell, c.Row-1, verdict)
	}
	return nil
}

// Differences lists where the record departs from another.
func (r *Record) Differences(want Record) (found []string) {
	if !slices.Equal(r.Verdicts, want.Verdicts) {
		found = append(found, fmt.Sprintf("the verdicts are\n%s\nand should be\n%s", r.Verdicts, want.Verdicts))
	}
	for _, request := range r.Requests {
		if _, ok := slices.BinarySearch(want.Requests, request); !ok {
			found = append(found, "sent, and should not be: "+request)
		}
	}
	for _, request := range want.Requests {
		if _, ok := slices.BinarySearch(r.Requests, request); !ok {
			found = append(found, "not sent: "+request)
		}
	}
	return found
}
