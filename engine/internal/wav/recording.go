package wav

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/jostle/jostle/sdk"
)

// Recording is a WAV, FLAC or headerless PCM file, or a stretch of one. Its errors name the path.
type Recording struct {
	Path string
	// RawRate is the sample rate of a file that has no header, or 0 to refuse one.
	RawRate int
	// Offset and Duration are in seconds. A Duration of 0 reaches to the end.
	Offset, Duration float64
}

// Decode reads FLAC, or WAV with PCM of 8 to 32 bits, float, A-law or mu-law. It averages the channels.
func Decode(file []byte) (*sdk.Audio, error) {
	return Recording{}.read(bytes.NewReader(file), int64(len(file)))
}

// ReadFile decodes a whole file that has a header.
func ReadFile(path string) (*sdk.Audio, error) { return Recording{Path: path}.Read() }

// Read decodes the recording.
func (rec Recording) Read() (audio *sdk.Audio, err error) {
	err = withFile(rec.Path, func(r io.ReaderAt, size int64) error {
		audio, err = rec.read(r, size)
		return err
	})
	return audio, err
}

// Check returns the error that Read would, as far as the header tells. It decodes only floats, which may be invalid.
func (rec Recording) Check() error {
	return withFile(rec.Path, func(r io.ReaderAt, size int64) error {
		if isFLAC(r) {
			_, err := openFLAC(r, size, rec)
			return err
		}
		h, err := rec.header(r, size)
		if err == nil && h.tag == tagFloat {
			_, err = h.readSamples(r)
		}
		return err
	})
}

func (rec Recording) read(r io.ReaderAt, size int64) (*sdk.Audio, error) {
	if isFLAC(r) {
		stream, err := openFLAC(r, size, rec)
		if err != nil {
			return nil, err
		}
		return stream.readSamples()
	}
	h, err := rec.header(r, size)
	if err != nil {
		return nil, err
	}
	return h.readSamples(r)
}

// header describes only the stretch.
func (rec Recording) header(r io.ReaderAt, size int64) (h header, err error) {
	h, err = readHeader(r, size)
	if errors.Is(err, errNoHeader) || errors.Is(err, errLikeMP3) && rec.isNamedRaw() {
		h, err = rec.rawHeader(size)
	}
	if err != nil {
		return header{}, err
	}
	first, end, err := rec.stretch(h.rate, h.frames)
	h.offset, h.frames = h.offset+first*int64(h.width*h.channels), end-first
	return h, err
}

// stretch returns the first sample and the one after the last. A duration is often rounded up, so it may pass the end.
func (rec Recording) stretch(rate int, frames int64) (first, end int64, err error) {
	samples := func(seconds float64) int64 { return int64(math.Round(min(seconds*float64(rate), float64(frames)))) }
	first, end = samples(rec.Offset), frames
	if rec.Duration > 0 {
		end = min(end, first+samples(rec.Duration))
	}
	if first >= end {
		return 0, 0, rec.emptyStretch(rate, frames)
	}
	return first, end, nil
}

func (rec Recording) emptyStretch(rate int, frames int64) error {
	return fmt.Errorf("the offset %g and the duration %g pick no samples of a recording of %.4g seconds; give both in seconds",
		rec.Offset, rec.Duration, float64(frames)/float64(rate))
}

func withFile(path string, use func(r io.ReaderAt, size int64) error) error {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("no recording is named; give the name of a WAV or FLAC file")
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: no such recording; correct its name, or set data.audio_dir to the folder that holds it", path)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: not a file; name a WAV or FLAC file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := use(file, info.Size()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
