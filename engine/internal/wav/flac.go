package wav

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/mewkiz/flac"
	"github.com/mewkiz/flac/frame"

	"github.com/jostle/jostle/sdk"
)

const (
	// maxFLACFrames is what the largest 16-bit WAV file holds. A few bytes of FLAC can stand for far more.
	maxFLACFrames = MaxFileBytes / 2
	maxFLACBits   = 24
)

// flacStream is a file whose header has been read.
type flacStream struct {
	Recording
	in                   *bufio.Reader
	rate, channels, bits int
	// first and end are the stretch. Unless the header states the length, end is only a limit.
	first, end int64
	stated     bool
}

func isFLAC(r io.ReaderAt) bool {
	var start [4]byte
	n, _ := r.ReadAt(start[:], 0)
	return string(start[:n]) == "fLaC"
}

func damagedFLAC(cause any) error {
	return fmt.Errorf("the FLAC file is damaged (%v); copy or export it again", cause)
}

// containFLAC turns a panic of the library, on a file that it did not foresee, into an error.
func containFLAC(err *error) {
	if cause := recover(); cause != nil {
		*err = damagedFLAC(cause)
	}
}

func openFLAC(r io.ReaderAt, size int64, rec Recording) (_ *flacStream, err error) {
	defer containFLAC(&err)
	if size > MaxFileBytes {
		return nil, errTooLarge
	}
	// The library reads through a bufio.Reader as it is, so this one is left at the first frame.
	in := bufio.NewReader(io.NewSectionReader(r, 0, size))
	stream, err := flac.New(in)
	if err != nil {
		return nil, damagedFLAC(err)
	}
	info := stream.Info
	s := &flacStream{Recording: rec, in: in, rate: int(info.SampleRate), channels: int(info.NChannels), bits: int(info.BitsPerSample), stated: info.NSamples > 0}
	if s.bits > maxFLACBits {
		return nil, fmt.Errorf("FLAC of %d bits cannot be read, only of up to %d; %s", s.bits, maxFLACBits, convertAdvice)
	}
	if err := checkRate(int64(s.rate)); err != nil {
		return nil, err
	}
	frames := int64(info.NSamples)
	if !s.stated {
		frames = min(maxFLACFrames, MaxSeconds*int64(s.rate)) + 1
	} else if err := s.checkLength(frames); err != nil {
		return nil, err
	}
	s.first, s.end, err = rec.stretch(s.rate, frames)
	return s, err
}

func (s *flacStream) checkLength(frames int64) error {
	if frames > maxFLACFrames {
		return fmt.Errorf("the recording has more samples than the limit of %d; split it", maxFLACFrames)
	}
	return checkLength(frames, s.rate)
}

func (s *flacStream) readSamples() (_ *sdk.Audio, err error) {
	defer containFLAC(&err)
	// The header is not trusted with more memory than this.
	const mostReserved = 1 << 20
	samples := make([]float32, 0, min(s.end-s.first, mostReserved))
	fullScale := float64(s.channels) * float64(int64(1)<<(s.bits-1))
	var at int64
	for at < s.end {
		if _, err := s.in.Peek(1); errors.Is(err, io.EOF) && !s.stated {
			break
		}
		block, err := s.nextFrame()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fmt.Errorf("the FLAC file is cut short after %d samples; copy or export it again", at)
		} else if err != nil {
			return nil, damagedFLAC(fmt.Errorf("after %d samples: %w", at, err))
		}
		for i := max(0, s.first-at); i < min(int64(block.BlockSize), s.end-at); i++ {
			sum := 0.0
			for _, channel := range block.Subframes {
				sum += float64(channel.Samples[i])
			}
			samples = append(samples, float32(max(-1, min(1, sum/fullScale))))
		}
		at += int64(block.BlockSize)
	}
	if err := s.checkLength(min(at, s.end)); err != nil {
		return nil, err
	}
	if len(samples) == 0 {
		return nil, s.emptyStretch(s.rate, at)
	}
	return &sdk.Audio{Rate: s.rate, Samples: samples}, nil
}

func (s *flacStream) nextFrame() (*frame.Frame, error) {
	source := newFrameSource(s.in)
	block, err := frame.New(source)
	if err != nil {
		return nil, err
	}
	if block.BitsPerSample == 0 {
		block.BitsPerSample = uint8(s.bits)
	}
	if int(block.BitsPerSample) != s.bits || block.Channels.Count() != s.channels {
		return nil, errors.New("a frame's format is not the file's")
	}
	return block, source.verdict(block.Parse())
}
