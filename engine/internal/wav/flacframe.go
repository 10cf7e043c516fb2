package wav

import (
	"bufio"
	"errors"
	"math/bits"
	"strings"
)

// frameSource gives the library one frame. The library logs a line for each frame at 24 or 176.4 kHz, to the
// program's own log. So such a frame's header is made to say "the file's rate", and its checksum is verified here.
type frameSource struct {
	in *bufio.Reader
	// header is what is left to give of a changed header.
	header  []byte
	changed bool
	// sum is the CRC-16 of the bytes as they are in the file. It is 0 after a sound frame.
	sum uint16
}

func newFrameSource(in *bufio.Reader) *frameSource {
	const longestHeader, rate176400, rate24000 = 16, 0x2, 0x7
	source := &frameSource{in: in}
	start, _ := in.Peek(longestHeader)
	if len(start) < 6 || start[2]&0xf != rate176400 && start[2]&0xf != rate24000 {
		return source
	}
	// After four fixed bytes come the frame's number, coded as UTF-8 is, an uncommon block size, and a CRC-8.
	length := 4 + max(1, bits.LeadingZeros8(^start[4]))
	if code := int(start[2] >> 4); code == 6 || code == 7 {
		length += code - 5
	}
	if length >= len(start) || crc8(start[:length]) != start[length] {
		return source
	}
	source.header = append(source.header, start[:length]...)
	source.header[2] &^= 0xf
	source.header, source.changed = append(source.header, crc8(source.header)), true
	return source
}

func (f *frameSource) Read(p []byte) (int, error) {
	n, err := f.in.Read(p)
	if f.changed {
		f.sum = crc16(f.sum, p[:n])
		f.header = f.header[copy(p[:n], f.header):]
	}
	return n, err
}

// verdict corrects the library's own, whose checksum covered the changed header.
func (f *frameSource) verdict(err error) error {
	readWhole := err == nil || strings.Contains(err.Error(), "CRC-16")
	switch {
	case !f.changed || !readWhole:
		return err
	case f.sum != 0:
		return errors.New("a frame's checksum does not match")
	}
	return nil
}

func crc8(data []byte) (sum byte) {
	for _, b := range data {
		sum ^= b
		for range 8 {
			sum = sum<<1 ^ sum>>7*0x07
		}
	}
	return sum
}

func crc16(sum uint16, data []byte) uint16 {
	for _, b := range data {
		sum ^= uint16(b) << 8
		for range 8 {
			sum = sum<<1 ^ sum>>15*0x8005
		}
	}
	return sum
}
