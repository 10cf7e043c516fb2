package wav

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Format tags of the fmt chunk.
const (
	tagPCM        = 1
	tagFloat      = 3
	tagALaw       = 6
	tagMuLaw      = 7
	tagExtensible = 0xfffe
)

const convertAdvice = "convert it to PCM WAV, as with: ffmpeg -i IN OUT.wav"

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB; split the recording", MaxFileBytes>>20)

// header says where a file's samples lie and how to read them.
type header struct {
	tag, channels, rate int
	// width is the bytes of one sample, and frames the samples of one channel.
	width          int
	offset, frames int64
}

// readHeader walks the chunks without reading the samples.
func readHeader(r io.ReaderAt, size int64) (header, error) {
	if size > MaxFileBytes {
		return header{}, errTooLarge
	}
	var start [12]byte
	n, _ := r.ReadAt(start[:], 0)
	if kind := string(start[:4]); (kind != "RIFF" && kind != "RF64") || string(start[8:]) != "WAVE" {
		return header{}, notWAV(start[:n])
	}
	var h header
	dataSize := int64(-1)
	for at := int64(len(start)); at+8 <= size && (h.rate == 0 || dataSize < 0); {
		var chunk [8]byte
		if _, err := r.ReadAt(chunk[:], at); err != nil {
			return header{}, err
		}
		at += 8
		length := int64(binary.LittleEndian.Uint32(chunk[4:]))
		switch string(chunk[:4]) {
		case "fmt ":
			if err := h.readFormat(io.NewSectionReader(r, at, length)); err != nil {
				return header{}, err
			}
		case "data":
			if isPlaceholder(length, int64(binary.LittleEndian.Uint32(start[4:])), size) {
				length = size - at
			}
			// Some writers count the padding byte and then leave it out.
			if length > size-at+1 {
				return header{}, fmt.Errorf("the file is cut short: its header promises %d bytes of samples and %d are there; copy or export it again", length, size-at)
			}
			h.offset, dataSize = at, min(length, size-at)
		}
		at += length + length%2
	}
	if h.rate == 0 || dataSize < 0 {
		return header{}, errors.New("the file has no fmt chunk or no data chunk; copy or export it again")
	}
	h.frames = dataSize / int64(h.width*h.channels)
	return h, checkLength(h.frames, h.rate)
}

func checkLength(frames int64, rate int) error {
	if frames == 0 {
		return errors.New("the recording has no samples; record it again or remove its row")
	}
	if frames > MaxSeconds*int64(rate) {
		return fmt.Errorf("the recording lasts %d seconds, above the limit of %d; split it", frames/int64(rate), MaxSeconds)
	}
	return nil
}

func checkRate(rate int64) error {
	if rate < minRate || rate > maxRate {
		return fmt.Errorf("the sample rate of %d Hz is outside %d to %d; resample the file", rate, minRate, maxRate)
	}
	return nil
}

// isPlaceholder knows the lengths left by programs that write to a pipe and cannot go back.
func isPlaceholder(dataLength, riffLength, size int64) bool {
	return dataLength >= 0x7ff00000 || dataLength == 0 && riffLength+8 != size
}

func (h *header) readFormat(r io.Reader) error {
	var b [26]byte
	n, _ := io.ReadFull(r, b[:])
	field := func(at int) int { return int(binary.LittleEndian.Uint16(b[at:])) }
	h.tag, h.channels, h.width = field(0), field(2), (field(14)+7)/8
	if n < 16 || h.tag == tagExtensible && n < len(b) || h.channels == 0 {
		return errors.New("the fmt chunk is damaged; copy or export the file again")
	}
	if h.tag == tagExtensible {
		h.tag = field(24)
	}
	if h.sampleReader() == nil {
		return fmt.Errorf("encoding 0x%04x with %d bits is not PCM, float, A-law or mu-law; %s", h.tag, field(14), convertAdvice)
	}
	if block := field(12); block != h.width*h.channels {
		return fmt.Errorf("a frame of %d bytes does not fit %d channels of %d bits; %s", block, h.channels, field(14), convertAdvice)
	}
	rate := int64(binary.LittleEndian.Uint32(b[4:]))
	h.rate = int(rate)
	return checkRate(rate)
}

func notWAV(start []byte) error {
	if len(start) == 0 {
		return errors.New("the file is empty; copy or export it again")
	}
	if bytes.HasPrefix(start, []byte("version http")) {
		return errors.New("the file is a Git LFS pointer and not a recording; run git lfs pull")
	}
	for _, other := range [][2]string{
		{"RIFF", "another kind of RIFF"}, {"OggS", "Ogg"}, {"ID3", "MP3"}, {".snd", "Sun AU"}, {"FORM", "AIFF"},
		{"NIST_1A", "NIST SPHERE"}, {"RIFX", "big-endian RIFX"}, {"\x1a\x45\xdf\xa3", "WebM"},
	} {
		if bytes.HasPrefix(start, []byte(other[0])) {
			return fmt.Errorf("the file is %s and not WAV; %s", other[1], convertAdvice)
		}
	}
	if bytes.HasPrefix(start[min(4, len(start)):], []byte("ftyp")) {
		return errors.New("the file is MP4 and not WAV; " + convertAdvice)
	}
	if bytes.HasPrefix(start, []byte("\xff\xfb")) {
		return errLikeMP3
	}
	return errNoHeader
}
