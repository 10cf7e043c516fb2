package table

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/rules/suite"
)

// The built-in values of data.format.
const (
	CSV       = "csv"
	TSV       = "tsv"
	JSON      = "json"
	JSONLines = "jsonl"
	CoNLL     = "conll"
	SQuAD     = "squad"
	PlainText = "text"
)

// formatOf returns the format that an extension, or another name for a format, stands for.
func formatOf(name string) string {
	switch name {
	case CSV, "psv":
		return CSV
	case TSV, "tab":
		return TSV
	case JSON, "jsonc":
		return JSON
	case JSONLines, "ndjson", "jsonlines":
		return JSONLines
	case CoNLL, "iob", "iob2", "bio", "conll2003", "conllu":
		return CoNLL
	case SQuAD:
		return SQuAD
	}
	return ""
}

// start works out what the stream holds, and sets cut and layout.
func (f *file) start(in io.Reader) error {
	w := &window{file: f, in: in, slow: true, line: 1}
	f.raw = w
	var disk *io.SectionReader
	if opened, ok := in.(*os.File); ok {
		if info, err := opened.Stat(); err == nil && info.Mode().IsRegular() {
			w.slow, w.block = false, make([]byte, 0, min(info.Size()+1, blockBytes))
			disk, f.size = io.NewSectionReader(opened, 0, info.Size()), info.Size()
		}
	}
	var err error
	if f.format, err = f.namedFormat(); err != nil {
		return err
	}
	if w.startsWith("\x1f\x8b") {
		if w, err = w.unpack(); err != nil {
			return err
		}
		disk = nil
	}
	if binary, what := sniffBinary(w); what != "" && (binary != "" || f.format == "" || formatOf(f.format) != "") {
		if f.format = binary; binary == "" {
			return f.fault(0, "this is %s, which cannot be read; unpack it, or save it as CSV, JSON Lines or xlsx", what)
		}
	}
	for _, format := range f.options.Formats {
		if format.Name == f.format {
			return f.startExternal(format, disk, w)
		}
	}
	if f.format == "parquet" || f.format == "xlsx" {
		return f.fault(0, "this program was built without the %s reader; save the file as CSV or JSON Lines", f.format)
	}
	if w, err = w.decoded(); err != nil {
		return err
	}
	f.output.newline = [...]string{lfEnds: "\n", crlfEnds: "\r\n", crEnds: "\r"}[w.ends]
	return f.startText(w)
}

// namedFormat returns the format that data.format or the extension names, if any.
func (f *file) namedFormat() (string, error) {
	asked := strings.ToLower(f.options.Data.Format)
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(f.path), ".gz"))
	valid := []string{CSV, TSV, JSON, JSONLines, CoNLL, SQuAD, PlainText}
	for _, format := range f.options.Formats {
		if asked == format.Name || asked == "" && slices.Contains(format.Extensions, extension) {
			return format.Name, nil
		}
		valid = append(valid, format.Name)
	}
	switch {
	case asked == "":
		return formatOf(strings.TrimPrefix(extension, ".")), nil
	case asked == PlainText || asked == "txt" || asked == "lines":
		return PlainText, nil
	case formatOf(asked) != "":
		return formatOf(asked), nil
	}
	if near := suite.Nearest(asked, valid); near != "" {
		return "", f.fault(0, "data.format is %q, which is not known; did you mean %q?", asked, near)
	}
	return "", f.fault(0, "data.format is %q, which is not one of %s", asked, strings.Join(valid, ", "))
}

// sniffBinary knows files that are not text by their first bytes.
func sniffBinary(w *window) (format, what string) {
	for _, kind := range [...]struct{ magic, format, what string }{
		{"PAR1\x15", "parquet", "Parquet"},
		{"PK\x03\x04", "xlsx", "a zip archive"},
		{"\xd0\xcf\x11\xe0", "", "an old or password-protected Excel file"},
		{"\x28\xb5\x2f\xfd", "", "a zstd archive"},
		{"\xfd7zXZ", "", "an xz archive"},
		{"BZh91AY", "", "a bzip2 archive"},
		{"\x1f\x8b", "", "gzip within gzip"},
		{"ARROW1\x00", "", "an Arrow file"},
		{"SQLite format 3\x00", "", "a SQLite database"},
		{"%PDF-", "", "a PDF"},
		{"\x89PNG", "", "an image"},
	} {
		if w.startsWith(kind.magic) {
			return kind.format, kind.what
		}
	}
	return "", ""
}

func (f *file) startText(w *window) (err error) {
	if f.format == PlainText && f.options.KeepBlankLines {
		f.startLines(w)
		return nil
	}
	first, err := firstContent(w)
	switch {
	case err != nil:
		return err
	case first == "":
		return f.fault(0, "it is empty, so there are no rows")
	case strings.HasPrefix(first, "version https://git-lfs"):
		return f.fault(1, "this is a Git LFS pointer and not the data; fetch it with `git lfs pull`")
	case strings.HasPrefix(first, "```") && f.format != PlainText:
		return f.fault(1, "it starts with a Markdown code fence; remove the ``` lines, or set data.format = \"text\"")
	}
	switch holdsTokens, err := f.holdsTokens(w, first); {
	case err != nil:
		return err
	case holdsTokens:
		f.format = CoNLL
	case f.format == "":
		f.sniffed = true
		if f.format, err = f.sniffText(w, first); err != nil {
			return err
		}
	}
	switch f.format {
	case CSV, TSV:
		return f.startDelimited(w)
	case JSON, JSONLines, SQuAD:
		return f.startJSON(w)
	case CoNLL:
		return f.startCoNLL(w)
	default:
		f.startLines(w)
	}
	return nil
}

// firstContent returns the first line that is not blank, or its start if it is very long.
func firstContent(w *window) (string, error) {
	for {
		text := strings.TrimLeft(w.rest, " \t\r\n")
		end, _, whole := w.ends.find(text, w.eof)
		if whole || end >= sampleBytes {
			return text[:min(end, sampleBytes)], nil
		}
		if err := w.more(true); err != nil {
			return "", err
		}
	}
}

// sniffText tells the format of a stream whose name does not.
func (f *file) sniffText(w *window, first string) (string, error) {
	set := &f.options.Data
	if set.Delimiter != "" {
		return CSV, nil
	}
	if looksLikeJSON(w, first) {
		return JSON, nil
	}
	text, all, err := w.peek(sampleBytes)
	switch {
	case err != nil:
		return "", err
	case strings.Count(text, "\x00") > 2+len(text)/100:
		return "", f.fault(0, "this is not text, nor any format that can be read; if it is text, set data.encoding and data.format")
	case looksLikeCoNLL(text, w.ends, isPlainlyTag):
		return CoNLL, nil
	case set.HeaderLine > 0 || len(set.Columns) > 1 || f.looksDelimited(text, all, w.ends):
		return CSV, nil
	}
	return PlainText, nil
}
