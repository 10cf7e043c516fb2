package mixfiles

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine/report"
	"github.com/tidwall/gjson"
)

type memoryFile struct {
	bytes.Buffer
	closeErr error
}

func (f *memoryFile) Close() error { return f.closeErr }

func write(closeErr error, rows ...report.Case) (map[string]*memoryFile, error) {
	one := &report.Tally{Count: 2, Passed: 1, Failed: 1, ErrorRate: 0.5}
	r := &report.Report{Details: &report.Details{
		Confusion: &report.Confusion{Labels: []string{"GO", "STOP"}, Counts: [][]int{{1, 3}, {0, 0}}},
		Speech: &report.SpeechDetails{
			Transactions:   report.Transactions{Tally: *one, ServerFailed: 1},
			Transcriptions: &report.Transcriptions{Tally: *one, WordErrorRate: 0.25, WordCounts: report.WordCounts{Deletions: 4, Casing: 2}},
			NLU:            one, NLUStats: one, NLUGrammar: one, Intents: one,
			Slots: &report.SlotTotals{Tally: *one, Slots: []report.SlotScore{{Name: "SIZE", Tally: *one}}},
		},
	}}
	files := map[string]*memoryFile{}
	return files, Write(func(name string) (io.WriteCloser, error) {
		files[name] = &memoryFile{closeErr: closeErr}
		return files[name], nil
	}, r, func(yield func(report.Case, error) bool) {
		for _, c := range rows {
			if !yield(c, nil) {
				return
			}
		}
	})
}

func TestJSONHasTheDocumentedFields(t *testing.T) {
	files, err := write(nil,
		report.Case{Row: 1, Speech: &report.Speech{
			Audio: "a.wav", Reference: "big tea", Transcript: "pig tea", Words: &report.WordCounts{Hits: 1, Substitutions: 1},
			Alignment: []report.AlignedWord{{Op: report.OpSubstitution}}, ExpectedIntent: "GO", Intent: "GO", IntentCorrect: new(true),
			Slots: []report.Slot{{Name: "SIZE", Op: report.OpDeletion}}, SlotErrorRate: new(1.0),
		}},
		report.Case{Row: 2, Message: "down", Speech: &report.Speech{Failure: "server"}},
		report.Case{Row: 3, Redacted: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{overviewFile, outFile} {
		text := files[name].String()
		if !gjson.Valid(text) {
			t.Fatalf("%s is not JSON:\n%s", name, text)
		}
		for path, want := range map[string]string{
			"transactions.[count,passed,failed,server_failed,tool_failed,error_rate]":          "[2,1,1,1,0,0.5]",
			"transcriptions.[count,word_error_rate,substitutions,casing,insertions,deletion]":  "[2,0.25,0,2,0,4]",
			"[nlu.count,nlu_stats.passed,nlu_grammar.failed,intents.confusion_matrix.GO.STOP]": "[2,1,1,3]",
			"slots.[error_rate,slots.0.name,slots.0.failed]":                                   `[0.5,"SIZE",1]`,
			"rows.0.[index,perfect,error,audio,word_error_rate,slot_error_rate]":               `[1,false,false,"a.wav",0.5,1]`,
			"rows.0.[transcription.actual,transcription.score,intent.score,slots.failed]":      `["pig tea",0.5,1,1]`,
			"rows.[#,1.error,1.message]": `[3,true,"down"]`,
		} {
			if got := gjson.Get(text, path).Raw; got != want {
				t.Errorf("%s: %s is %s, want %s", name, path, got, want)
			}
		}
		if gjson.Get(text, "rows.0.transcription.alignment").Exists() != (name == outFile) {
			t.Errorf("%s: only %s has alignments", name, outFile)
		}
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", " @SUM(A1)": "' @SUM(A1)", "\t+1": "' +1", "-5": "'-5", `"=1"`: `'"=1"`, "a\t=b\r\nc": "a =b  c", "1+1=2": "1+1=2",
	} {
		files, err := write(nil, report.Case{Row: 1, Speech: &report.Speech{Transcript: text}})
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{resultsFile, scoredFile} {
			lines := strings.Split(files[name].String(), "\n")
			header, cells := strings.Split(lines[0], "\t"), strings.Split(lines[1], "\t")
			if len(lines) != 3 || len(cells) != len(header) || header[5] != "hypothesis" || cells[5] != want {
				t.Errorf("%s: got %q, want the cell %q", name, lines, want)
			}
		}
	}
}

func TestARowKeepsItsID(t *testing.T) {
	files, err := write(nil, report.Case{Row: 1, ID: "call-7"})
	if got := files[resultsFile].String(); err != nil || !strings.Contains(got, "\tindex\tid\n") || !strings.HasSuffix(got, "\t1\tcall-7\n") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFailedFileIsAnError(t *testing.T) {
	full := errors.New("disk full")
	if files, err := write(full); !errors.Is(err, full) || !gjson.Valid(files[outFile].String()) {
		t.Errorf("got %v", err)
	}
}
