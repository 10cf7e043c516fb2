package wav

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jostle/jostle/sdk"
)

func pack(values ...any) []byte {
	var out []byte
	for _, value := range values {
		out, _ = binary.Append(out, binary.LittleEndian, value)
	}
	return out
}

func chunk(name string, body []byte) []byte {
	return pack([]byte(name), uint32(len(body)), body, make([]byte, len(body)%2))
}

func riff(chunks ...[]byte) []byte {
	return chunk("RIFF", append([]byte("WAVE"), slices.Concat(chunks...)...))
}

func format(tag, channels, bits uint16, extension ...any) []byte {
	block := channels * bits / 8
	return chunk("fmt ", pack(tag, channels, uint32(8000), 8000*uint32(block), block, bits, pack(extension...)))
}

func samples(values ...any) []byte { return chunk("data", pack(values...)) }

func TestDecode(t *testing.T) {
	pcm, halves := samples(int16(16384), int16(-8192)), []float32{0.5, -0.25}
	piped := func(length uint32) []byte {
		return pack([]byte("RIFF"), length, []byte("WAVE"), format(tagPCM, 1, 16), []byte("data"), length, pcm[8:])
	}
	for name, c := range map[string]struct {
		file []byte
		want []float32
	}{
		"8 bits":        {riff(format(tagPCM, 1, 8), samples([]byte{192, 96})), halves},
		"16 bits":       {riff(format(tagPCM, 1, 16), pcm), halves},
		"24 bits":       {riff(format(tagPCM, 1, 24), samples([]byte{0, 0, 0x40, 0, 0, 0xe0})), halves},
		"32 bits":       {riff(format(tagPCM, 1, 32), samples(int32(1<<30), int32(-1<<29))), halves},
		"float":         {riff(format(tagFloat, 1, 32), samples([]float32{0.5, 0.001, 3})), []float32{0.5, 0.001, 1}},
		"double":        {riff(format(tagFloat, 1, 64), samples(0.5, -0.25)), halves},
		"mu-law":        {riff(format(tagMuLaw, 1, 8), samples([]byte{0xff, 0x80, 0})), []float32{0, 32124. / 32768, -32124. / 32768}},
		"A-law":         {riff(format(tagALaw, 1, 8), samples([]byte{0xd5, 0x2a})), []float32{8. / 32768, -32256. / 32768}},
		"stereo":        {riff(format(tagPCM, 2, 16), pcm), []float32{0.125}},
		"extensible":    {riff(format(tagExtensible, 1, 32, []uint16{22, 32, 4, 0, tagFloat}, [14]byte{}), samples(halves)), halves},
		"extra chunks":  {riff(chunk("JUNK", []byte("odd")), format(tagPCM, 1, 16), chunk("LIST", nil), pcm, chunk("id3 ", []byte("tag"))), halves},
		"data first":    {riff(pcm, format(tagPCM, 1, 16)), halves},
		"piped, ffmpeg": {piped(math.MaxUint32), halves},
		"piped, sox":    {piped(0x7ffff000), halves},
		"piped, zero":   {piped(0), halves},
	} {
		got, err := Decode(c.file)
		if err != nil || got.Rate != 8000 || !slices.Equal(got.Samples, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestBadFilesAreNamedWithTheirCause(t *testing.T) {
	whole := Encode(&sdk.Audio{Rate: 8000, Samples: make([]float32, 100)})
	for want, file := range map[string][]byte{
		"is empty":       nil,
		"FLAC":           []byte("fLaC\x00\x00\x00\x22 and so on"),
		"git lfs pull":   []byte("version https://git-lfs"),
		"cut short":      whole[:100],
		"no samples":     riff(format(tagPCM, 1, 16), samples(), chunk("LIST", []byte("info"))),
		"no fmt":         riff(samples(int16(1))),
		"damaged":        riff(format(tagPCM, 0, 16), samples(int16(1))),
		"0x0011":         riff(format(0x11, 1, 4), samples(int16(1))),
		"sample 2 is no": riff(format(tagFloat, 1, 64), samples(0.5, math.NaN())),
	} {
		path := filepath.Join(t.TempDir(), "a.wav")
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		_, readErr := ReadFile(path)
		for _, err := range []error{Recording{Path: path}.Check(), readErr} {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
				t.Errorf("got %v, want the path and %q", err, want)
			}
		}
	}
}

func TestLimitsNeedOnlyTheHeader(t *testing.T) {
	const length = (MaxSeconds + 1) * 8000
	start := pack(riff(format(tagPCM, 1, 8)), []byte("data"), uint32(length))
	for want, size := range map[string]int64{"lasts 7201 seconds": int64(len(start)) + length, "1024 MiB": MaxFileBytes + 1} {
		if _, err := readHeader(bytes.NewReader(start), size); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEverySampleSurvivesEncoding(t *testing.T) {
	audio := &sdk.Audio{Rate: 44100}
	for n := math.MinInt16; n <= math.MaxInt16; n++ {
		audio.Samples = append(audio.Samples, float32(n)/(1<<15))
	}
	got, err := Decode(Encode(audio))
	if err != nil || got.Rate != audio.Rate || !slices.Equal(got.Samples, audio.Samples) {
		t.Fatalf("the recording changed; error %v", err)
	}
}

func TestMuLawCodesRoundTrip(t *testing.T) {
	for code := range 256 {
		if level := fromMuLaw(byte(code)); fromMuLaw(toMuLaw(int16(level))) != level {
			t.Errorf("code %#x with level %d changed", code, level)
		}
	}
}

func tone(hertz float64, rate int) *sdk.Audio {
	audio := &sdk.Audio{Rate: rate, Samples: make([]float32, rate/4)}
	for i := range audio.Samples {
		audio.Samples[i] = float32(0.5 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return audio
}

func TestResampleKeepsTonesAndDropsAliases(t *testing.T) {
	for _, c := range []struct {
		from, to    int
		hertz, want float64
	}{{8000, 16000, 3000, 3000}, {44100, 16000, 6000, 6000}, {48000, 8000, 440, 440}, {16000, 8000, 4200, 0}} {
		got, want := Resample(tone(c.hertz, c.from), c.to), tone(c.want, c.to)
		if got.Rate != c.to || len(got.Samples) != len(want.Samples) {
			t.Fatalf("%v: %d samples at %d Hz", c, len(got.Samples), got.Rate)
		}
		for i := 200; i < len(want.Samples)-200; i++ {
			if math.Abs(float64(got.Samples[i]-want.Samples[i])) > 5e-4 {
				t.Fatalf("%v: sample %d is %v, want %v", c, i, got.Samples[i], want.Samples[i])
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(riff(format(tagPCM, 2, 16), samples(int16(1), int16(2))))
	f.Add(riff(format(tagExtensible, 1, 32, []uint16{22, 32, 4, 0, tagFloat}), samples(float32(0.5))))
	f.Fuzz(func(t *testing.T, file []byte) {
		audio, err := Decode(file)
		if err != nil {
			return
		}
		if len(audio.Samples) == 0 || len(audio.Samples) > len(file) {
			t.Fatalf("%d samples from %d bytes", len(audio.Samples), len(file))
		}
		for _, sample := range audio.Samples {
			if !(sample >= -1 && sample <= 1) {
				t.Fatalf("sample %v", sample)
			}
		}
	})
}
