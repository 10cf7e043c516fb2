package table

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/jostle/jostle/rules/suite"
)

const cleanCSV = "text,label\n\"Café, “très” bon\",1\n dull ,0\n\"a \"\"gem\"\"\",1\n"

var cleanRows = [][]any{{"Café, “très” bon", "1"}, {" dull ", "0"}, {`a "gem"`, "1"}}

func encode(e encoding.Encoding, text string) string {
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestOrdinaryFilesReadLikeCleanOnes(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanCSV) }
	separated := func(s string) string { return swap(",l", s+"l", ",1", s+"1", ",0", s+"0") }
	body := strings.TrimPrefix(cleanCSV, "text,label\n")
	samples := []sample{
		{name: "clean", content: cleanCSV},
		{name: "byte-order mark", content: byteOrderMark + cleanCSV},
		{name: "UTF-16", content: encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanCSV)},
		{name: "UTF-16 without a mark", content: encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), cleanCSV)},
		{name: "Windows-1252", content: encode(charmap.Windows1252, cleanCSV), note: ":2: this is not UTF-8"},
		{name: "named encoding", content: encode(charmap.Macintosh, cleanCSV), data: suite.Data{Encoding: "mac_roman"}},
		{name: "CRLF", content: swap("\n", "\r\n")},
		{name: "CR", content: swap("\n", "\r")},
		{name: "CR CR LF", content: swap("\n", "\r\r\n")},
		{name: "mixed line ends", content: swap("1\n", "1\r\n")},
		{name: "no last line end", content: strings.TrimSpace(cleanCSV)},
		{name: "semicolons", content: separated(";")},
		{name: "tabs", content: separated("\t")},
		{name: "pipes", content: separated("|")},
		{name: "given delimiter", content: separated("::"), data: suite.Data{Delimiter: "::"}},
		{name: "space after each separator", content: separated(", ")},
		{name: "sep line", content: "sep=~\n" + separated("~")},
		{name: "title", content: "Reviews of March\n\n" + cleanCSV, note: ":3: this line is taken for the header"},
		{name: "export details", content: "Report,\nExported by,Ann\n,\n" + cleanCSV, note: ":4: this line is taken for the header"},
		{name: "header line", content: "\"Odd\" title, text\n" + cleanCSV, data: suite.Data{HeaderLine: 2}},
		{name: "no header", content: body, note: `the columns are called "text", "label"`},
		{name: "no header, columns given", content: body, data: suite.Data{Columns: []string{"text", "label"}}},
		{name: "columns that repeat the header", content: cleanCSV, data: suite.Data{Columns: []string{"Text", "label"}}},
		{name: "columns in place of a header", content: "id,output\n" + body, data: suite.Data{Columns: []string{"text", "label"}, HeaderLine: 1}},
		{name: "empty rows", content: "\n" + swap("0\n", "0\n\n,\n  \n\"\",\"\"\n") + ",\n\n"},
		{name: "trailing empty columns", content: swap("\n", ",,\n")},
		{name: "trailing separator below the header", content: swap("1\n", "1,\n")},
		{name: "header in another case", content: " Text ,LABEL\n" + body},
		{name: "joined files", content: swap("0\n", "0\ntext,label\n"), note: "header comes again"},
		{name: "gzip", file: "a.CSV.gz", content: gzipped(cleanCSV)},
		{name: "gzip by another name", content: gzipped(cleanCSV)},
	}
	for i := range samples {
		if samples[i].want = cleanRows; samples[i].file == "" {
			samples[i].file = "a.csv"
		}
	}
	check(t, samples)
}

func TestTextIsKeptAsItIs(t *testing.T) {
	long := strings.Repeat("word ", 150_000)
	check(t, []sample{
		{name: "Unicode line breaks", file: "a.tsv", content: "text\tlabel\na\u0085b\u2028c\rd\t1\n", want: [][]any{{"a\u0085b\u2028c\rd", "1"}}},
		{name: "CRLF in a cell", file: "a.csv", content: "text,label\r\n\"a\r\nb\",1\r\n", want: [][]any{{"a\r\nb", "1"}}},
		{name: "inches", file: "a.csv", content: "text,label\na 5\" nail,1\n", want: [][]any{{`a 5" nail`, "1"}}},
		{name: "leading space", file: "a.csv", content: "label,text\n1, a\n0, b\n", want: [][]any{{" a", "1"}, {" b", "0"}}},
		{name: "long line", file: "a.csv", content: "text,label\n" + long + ",1\n", want: [][]any{{long, "1"}}, needsName: true},
		{name: "decimal commas", file: "a.csv", content: "text;label\na, b;2,5\nc, d;3,0\n", want: [][]any{{"a, b", "2,5"}, {"c, d", "3,0"}}},
		{name: "one column", file: "a.csv", content: "text\na; b\nc; d\n", columns: []string{"text"}, want: [][]any{{"a; b"}, {"c; d"}}, needsName: true},
		{name: "one column with commas", file: "a.csv", content: "text\nWell, no\n\"Go\" he said\nyes\n", columns: []string{"text"}, want: [][]any{{"Well, no"}, {`"Go" he said`}, {"yes"}}, needsName: true},
		{name: "no space before a quote", file: "a.csv", content: "label, text\n1,\"a, b\"\n0, c\n", want: [][]any{{"a, b", "1"}, {"c", "0"}}},
		{name: "one empty text", file: "a.csv", content: "text\n\"\"\n\na\n", columns: []string{"text"}, want: [][]any{{""}, {"a"}}, needsName: true},
		{name: "units", file: "a.csv", content: "text,label\n,stars\na,5\n", want: [][]any{{"", "stars"}, {"a", "5"}}, note: ":2: this row looks like a row of units"},
		{name: "totals", file: "a.csv", content: "text,label\na,5\nTotal,5\n", want: [][]any{{"a", "5"}, {"Total", "5"}}, note: ":3: the last row looks like a row of totals"},
		{name: "JSON in a cell", file: "a.csv", content: "id,meta\n1,\"{\"\"lang\"\":\"\"de\"\"}\"\n2,\n", columns: []string{"meta.lang"}, want: [][]any{{"de"}, {nil}}},
		{name: "whole row", file: "a.csv", content: ",text\n0,a\n", columns: []string{"*"}, want: [][]any{{map[string]any{"text": "a"}}}},
		{name: "Shift JIS", file: "a.csv", content: encode(japanese.ShiftJIS, "text,label\n表示,1\n"), data: suite.Data{Encoding: "cp932"}, want: [][]any{{"表示", "1"}}},
	})
}

func TestQuotesInTSV(t *testing.T) {
	const head = "text\tlabel\n"
	filler := strings.Repeat("plain\t0\n", 10_000)
	fillerRows := make([][]any, 10_000)
	for i := range fillerRows {
		fillerRows[i] = []any{"plain", "0"}
	}
	samples := []sample{
		{name: "unclosed", content: head + "\"So good\t1\nbad\t0\n", want: [][]any{{`"So good`, "1"}, {"bad", "0"}}},
		{name: "speech", content: head + "\"Go,\" he said\t1\n\"No\"\t0\n", want: [][]any{{`"Go," he said`, "1"}, {`"No"`, "0"}}},
		{name: "line break", content: head + "\"a\nb\"\t1\n", want: [][]any{{"a\nb", "1"}}},
		{name: "tab", content: head + "\"a\tb\"\t1\nc\t0\n", want: [][]any{{"a\tb", "1"}, {"c", "0"}}},
		{name: "all quoted", content: "\"text\"\t\"label\"\n\"a\"\t1\n", want: [][]any{{"a", "1"}}},
		{name: "needless quotes", content: head + "\"a\"\t1\nb\t0\n", want: [][]any{{`"a"`, "1"}, {"b", "0"}}, note: ":2: the quotes around a cell are kept"},
		{name: "Excel's quotes", content: head + "\"a, b\"\t1\nb\t0\n", want: [][]any{{"a, b", "1"}, {"b", "0"}}, note: "data.quoting = false"},
		{name: "first quote far down", content: head + filler + "\"a \"\"b\"\"\"\t1\n", want: append(fillerRows, []any{`a "b"`, "1"}), needsName: true},
		{name: "ambiguous", content: head + "\"a\t1\nb\"\t0\n", err: "a.tsv:2: a quote here may open a cell of several lines"},
		{name: "settled", content: head + "\"a\t1\nb\"\t0\n", data: suite.Data{Quoting: new(false)}, want: [][]any{{`"a`, "1"}, {`b"`, "0"}}},
		{name: "trimmed tab", content: "id\ttext\tlabel\n1\ta\n2\tb\t0\n", want: [][]any{{"a", ""}, {"b", "0"}}, needsName: true},
		{name: "broken row", content: "id\ttext\tlabel\n1\ta\nb\t0\n2\tc\t1\n", err: "a.tsv:3: this row has 2 cells where the header on line 1 has 3"},
		{name: "cut short", content: "id\ttext\tlabel\n1\ta\t0\n2\tb", err: "a.tsv:3: this row has 2 cells"},
	}
	for i := range samples {
		samples[i].file = "a.tsv"
	}
	check(t, samples)
}

func TestFirstRowIsNeverLost(t *testing.T) {
	const note = "looks like data"
	check(t, []sample{
		{name: "number labels", file: "a.txt", content: "Wow\t1\nNot good\t0\nFine\t0\n", want: [][]any{{"Wow", "1"}, {"Not good", "0"}, {"Fine", "0"}}, note: note},
		{name: "labels first", file: "a.tsv", content: "ham\tOk\nspam\tWin now\nham\tSee you\n", want: [][]any{{"Ok", "ham"}, {"Win now", "spam"}, {"See you", "ham"}}, note: note},
		{name: "label that is a usual name", file: "a.tsv", content: "Why is that?\tquestion\nIt is\tclaim\nIs it?\tquestion\n", want: [][]any{{"Why is that?", "question"}, {"It is", "claim"}, {"Is it?", "question"}}, note: note},
		{name: "one column", file: "a.csv", content: "I liked it.\nNo\n", columns: []string{"text"}, want: [][]any{{"I liked it."}, {"No"}}, note: note, needsName: true},
		{name: "text that is a usual name", file: "a.tsv", content: "Review\t1\nNot good\t0\nFine\t0\n", want: [][]any{{"Review", "1"}, {"Not good", "0"}, {"Fine", "0"}}, note: note},
		{name: "no way to tell", file: "a.csv", content: "good,pos\nbad,neg\n", err: "if there is none name the columns in data.columns"},
		{name: "three columns", file: "a.csv", content: "1,good,pos\n2,bad,neg\n", err: `"column1", "column2", "column3"; the file seems to have no header`},
	})
}

func TestFaultyDelimitedFiles(t *testing.T) {
	samples := []sample{
		{name: "empty", content: " \n", err: "a.csv: it is empty"},
		{name: "bare comma", content: "text,label\na,1\nb, c,0\n", err: "a.csv:3: this row has 3 cells where the header on line 1 has 2"},
		{name: "bare commas throughout", content: "text,label\na, b,1\nb, c,0\n", err: "a.csv:2: this row has 3 cells"},
		{name: "short row", content: "text,label\na\nb,1\n", err: "a.csv:2: this row has 1 cell"},
		{name: "unclosed quote", content: "text,label\na,1\n\"b,0\nc,1\n", err: "a.csv:3: a cell opens with a quote that is never closed"},
		{name: "text after a quote", content: "text,label\n\"a\" b,0\n", err: "data.quoting = false"},
		{name: "same name twice", content: "text,label,text\na,1,b\n", err: `a.csv:1: more than one column is named "text"`},
		{name: "misspelt column", content: "text,lable\na,1\n", err: `did you mean "lable"`},
		{name: "columns and a header", content: "sentence,label\na,1\n", data: suite.Data{Columns: []string{"text", "label"}}, err: "data.header_line = 1"},
		{name: "header line past the end", content: "text,label\n", data: suite.Data{HeaderLine: 9}, err: "only 1 lines"},
		{name: "two encodings", content: "text,label\né,1\n\xe9,0\n", err: "a.csv:3: only a part of the file up to here is valid UTF-8"},
		{name: "two encodings, UTF-8 last", content: "text,label\n\xe9,1\né,0\n", err: "a.csv:3: only a part of the file up to here is valid UTF-8"},
		{name: "Cyrillic", content: encode(charmap.Windows1251, "text,label\nхорошо,1\n"), err: "a.csv:2: this is not UTF-8, and does not look like Windows-1252; set data.encoding"},
		{name: "wrong encoding", content: "text,label\n\xff,1\n", data: suite.Data{Encoding: "shift_jis"}, err: "a.csv:2: this line is not valid shift_jis"},
		{name: "unknown encoding", content: cleanCSV, data: suite.Data{Encoding: "klingon"}, err: "data.encoding"},
		{name: "unknown format", content: cleanCSV, data: suite.Data{Format: "jsnol"}, err: "data.format"},
		{name: "gzip cut short", content: gzipped(cleanCSV)[:40], err: "gzip data is damaged"},
		{name: "Git LFS", content: "version https://git-lfs.github.com/spec/v1\n", err: "git lfs pull"},
		{name: "code fence", content: "```csv\n" + cleanCSV + "```\n", err: "code fence"},
		{name: "old Excel", content: "\xd0\xcf\x11\xe0\xa1", err: "Excel"},
		{name: "format not linked", content: "PAR1\x15\x00", err: "without the parquet reader"},
	}
	for i := range samples {
		samples[i].file = "a.csv"
	}
	check(t, samples)
}
