package wav

import (
	"bytes"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The files in testdata are a quarter of a second of tones, each saved by sox as WAV and as FLAC.
var twins = []string{"mono16k", "stereo24k"}

func testFile(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func saved(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, rec Recording) []float32 {
	t.Helper()
	if err := rec.Check(); err != nil {
		t.Fatal(err)
	}
	audio, err := rec.Read()
	if err != nil {
		t.Fatal(err)
	}
	return audio.Samples
}

// withoutLength clears the count of samples in a FLAC header, as a writer to a pipe leaves it.
func withoutLength(file []byte) []byte {
	file = slices.Clone(file)
	clear(file[22:26])
	return file
}

func TestFLACHasTheSamplesOfItsWAVAndLogsNothing(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	for _, name := range twins {
		want, err := Decode(testFile(t, name+".wav"))
		if err != nil {
			t.Fatal(err)
		}
		file := testFile(t, name+".flac")
		for _, file := range [][]byte{file, withoutLength(file)} {
			if got, err := Decode(file); err != nil || got.Rate != want.Rate || !slices.Equal(got.Samples, want.Samples) {
				t.Errorf("%s differs from its twin: %v", name, err)
			}
		}
	}
	if logged.Len() > 0 {
		t.Errorf("logged %s", &logged)
	}
}

func TestDamagedFLACIsAnError(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		file := testFile(t, rapid.SampledFrom(twins).Draw(r, "file")+".flac")
		firstFrame := bytes.Index(file[42:], []byte{0xff, 0xf8}) + 42
		if rapid.Bool().Draw(r, "cut") {
			file = file[:rapid.IntRange(4, len(file)-1).Draw(r, "length")]
		} else {
			file[rapid.IntRange(firstFrame, len(file)-1).Draw(r, "at")] ^= 1 << rapid.IntRange(0, 7).Draw(r, "bit")
		}
		if _, err := Decode(file); err == nil || !strings.Contains(err.Error(), "copy or export it again") {
			r.Fatalf("got %v", err)
		}
	})
}

func TestFLACOverTheLimitIsRefusedFromItsHeader(t *testing.T) {
	file := testFile(t, "mono16k.flac")
	file[22] = 0x10
	if err := (Recording{Path: saved(t, "a.flac", file)}).Check(); err == nil || !strings.Contains(err.Error(), "above the limit") {
		t.Errorf("got %v", err)
	}
}

func TestAStretchIsTheSameInEveryFormat(t *testing.T) {
	whole := read(t, Recording{Path: "testdata/mono16k.wav"})
	for _, path := range []string{
		"testdata/mono16k.wav", "testdata/mono16k.flac", saved(t, "a.pcm", AppendPCM(nil, whole)),
		saved(t, "piped.flac", withoutLength(testFile(t, "mono16k.flac"))),
	} {
		for _, c := range []struct {
			offset, duration float64
			first, end       int
		}{{0, 0, 0, 4000}, {0.1, 0.05, 1600, 2400}, {0.2, 0, 3200, 4000}, {0.2, 1e300, 3200, 4000}} {
			got := read(t, Recording{Path: path, RawRate: 16000, Offset: c.offset, Duration: c.duration})
			if !slices.Equal(got, whole[c.first:c.end]) {
				t.Errorf("%s, %+v: got %d other samples", path, c, len(got))
			}
		}
		if _, err := (Recording{Path: path, RawRate: 16000, Offset: 0.25}).Read(); err == nil || !strings.Contains(err.Error(), "of 0.25 seconds") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestOnlyWhatMayBePCMIsReadWithoutAHeader(t *testing.T) {
	if got := read(t, Recording{Path: saved(t, "a.raw", []byte("\xff\xfb\x00\x40")), RawRate: 8000}); len(got) != 2 || got[1] != 0.5 {
		t.Errorf("got %v", got)
	}
	for _, c := range []struct {
		name, content string
		rate          int
		want          string
	}{
		{"a.pcm", "abcd", 0, "set data.sample_rate"},
		{"a.pcm", "abc", 8000, "not whole 16-bit samples"},
		{"a.pcm", "", 8000, "is empty"},
		{"a.pcm", "abcd", 1000, "1000 Hz is outside"},
		{"a.pcm", "version https://git-lfs.", 8000, "git lfs pull"},
		{"a.aac", "abcd", 8000, "neither WAV nor FLAC"},
		{"a.wav", "\xff\xfbcd", 8000, "is MP3"},
		{"a.wav", "RIFF....", 8000, "RIFF"},
		{"a.wav", "\x00\x00\x00\x20ftypM4A ", 8000, "is MP4"},
	} {
		if err := (Recording{Path: saved(t, c.name, []byte(c.content)), RawRate: c.rate}).Check(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
