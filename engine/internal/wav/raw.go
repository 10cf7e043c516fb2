package wav

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// errNoHeader says that a file starts as no known format does.
var errNoHeader = errors.New("the file is neither WAV nor FLAC")

// errLikeMP3 rests on two bytes, which are also a sample.
var errLikeMP3 = errors.New("the file is MP3 and not WAV; " + convertAdvice)

// ending is that of the file's name. Any bytes read as PCM, so the name has to allow it.
func (rec Recording) ending() string { return strings.ToLower(filepath.Ext(rec.Path)) }

func (rec Recording) isNamedRaw() bool {
	return slices.Contains([]string{".pcm", ".raw", ".sln"}, rec.ending())
}

// rawHeader describes a file that is all samples: signed, 16-bit, little-endian and mono.
func (rec Recording) rawHeader(size int64) (header, error) {
	const width = 2
	mayBeRaw := rec.isNamedRaw() || rec.ending() == ".wav" || rec.ending() == ""
	switch {
	case rec.Path == "" || !mayBeRaw:
		return header{}, fmt.Errorf("%w; %s", errNoHeader, convertAdvice)
	case rec.RawRate == 0:
		return header{}, fmt.Errorf("%w; if it is headerless 16-bit PCM, set data.sample_rate, or else %s", errNoHeader, convertAdvice)
	case size%width != 0:
		return header{}, fmt.Errorf("the file has no header, and its %d bytes are not whole 16-bit samples; copy it again, or %s", size, convertAdvice)
	}
	h := header{tag: tagPCM, channels: 1, rate: rec.RawRate, width: width, frames: size / width}
	if err := checkRate(int64(h.rate)); err != nil {
		return header{}, err
	}
	return h, checkLength(h.frames, h.rate)
}
