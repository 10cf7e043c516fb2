// Package wav reads recordings in WAV, FLAC and headerless PCM, resamples them, and writes them as WAV.
package wav

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/jostle/jostle/sdk"
)

// A recording above either limit is refused from its header alone.
const (
	MaxSeconds   = 2 * 60 * 60
	MaxFileBytes = 1 << 30
)

const (
	minRate = 4000
	maxRate = 384000
)

func (h *header) readSamples(r io.ReaderAt) (*sdk.Audio, error) {
	read, frame := h.sampleReader(), h.width*h.channels
	samples := make([]float32, 0, h.frames)
	source := io.NewSectionReader(r, h.offset, h.frames*int64(frame))
	buffer := make([]byte, frame*max(1, 1<<16/frame))
	for left := source.Size(); left > 0; left -= int64(len(buffer)) {
		block := buffer[:min(left, int64(len(buffer)))]
		if _, err := io.ReadFull(source, block); err != nil {
			return nil, err
		}
		for ; len(block) > 0; block = block[frame:] {
			sum := 0.0
			for at := 0; at < frame; at += h.width {
				sum += read(block[at:])
			}
			if math.IsNaN(sum) || math.IsInf(sum, 0) {
				return nil, fmt.Errorf("sample %d is not a finite number; export the recording again", len(samples)+1)
			}
			samples = append(samples, float32(max(-1, min(1, sum/float64(h.channels)))))
		}
	}
	return &sdk.Audio{Rate: h.rate, Samples: samples}, nil
}

// sampleReader returns nil for an encoding that is not supported.
func (h *header) sampleReader() func([]byte) float64 {
	le := binary.LittleEndian
	switch [2]int{h.tag, h.width} {
	case [2]int{tagPCM, 1}:
		return func(b []byte) float64 { return (float64(b[0]) - 128) / (1 << 7) }
	case [2]int{tagPCM, 2}:
		return func(b []byte) float64 { return float64(int16(le.Uint16(b))) / (1 << 15) }
	case [2]int{tagPCM, 3}:
		return func(b []byte) float64 { return float64(int32(int8(b[2]))<<16|int32(le.Uint16(b))) / (1 << 23) }
	case [2]int{tagPCM, 4}:
		return func(b []byte) float64 { return float64(int32(le.Uint32(b))) / (1 << 31) }
	case [2]int{tagFloat, 4}:
		return func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) }
	case [2]int{tagFloat, 8}:
		return func(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) }
	case [2]int{tagALaw, 1}:
		return func(b []byte) float64 { return float64(fromALaw(b[0])) / (1 << 15) }
	case [2]int{tagMuLaw, 1}:
		return func(b []byte) float64 { return float64(fromMuLaw(b[0])) / (1 << 15) }
	}
	return nil
}

// Encode writes a 16-bit PCM file.
func Encode(audio *sdk.Audio) []byte {
	le, size := binary.LittleEndian, 2*len(audio.Samples)
	file := le.AppendUint32(append(make([]byte, 0, 44+size), "RIFF"...), uint32(36+size))
	file = le.AppendUint32(append(file, "WAVEfmt "...), 16)
	file = le.AppendUint16(le.AppendUint16(file, tagPCM), 1)
	file = le.AppendUint32(le.AppendUint32(file, uint32(audio.Rate)), uint32(2*audio.Rate))
	file = le.AppendUint16(le.AppendUint16(file, 2), 16)
	file = le.AppendUint32(append(file, "data"...), uint32(size))
	return AppendPCM(file, audio.Samples)
}

// AppendPCM appends samples as signed 16-bit little-endian numbers.
func AppendPCM(to []byte, samples []float32) []byte {
	for _, sample := range samples {
		to = binary.LittleEndian.AppendUint16(to, uint16(quantize(sample)))
	}
	return to
}

func quantize(sample float32) int16 {
	return int16(max(math.MinInt16, min(math.MaxInt16, math.Round(float64(sample)*(1<<15)))))
}
