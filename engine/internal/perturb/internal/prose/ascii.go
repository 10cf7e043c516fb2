package prose

import (
	"encoding/binary"
	"math/bits"
)

// Eight bytes are read as one number, and each is marked in its top bit.
const each, tops = 0x0101010101010101, 0x8080808080808080

// between marks the bytes from first to last, among eight that are ASCII.
func between(bytes uint64, first, last byte) uint64 {
	return (bytes + each*uint64(0x80-first)) &^ (bytes + each*uint64(0x7f-last)) & tops
}

// packed turns the marks of eight bytes into eight bits.
func packed(marks uint64) uint64 { return marks * 0x0002040810204081 >> 56 }

// eightAt reads zeros past the end of the text.
func eightAt(text string, at int) (bytes uint64) {
	if len(text) >= 8 {
		from := min(at, len(text)-8)
		return binary.LittleEndian.Uint64([]byte(text[from:from+8])) >> (uint(at-from) * 8)
	}
	for i := range len(text) {
		bytes |= uint64(text[i]) << (i * 8)
	}
	return bytes
}

// stretchBytes is how much text a stretch describes at most.
const stretchBytes = 64

// stretch has a bit for each byte of a kind, in the ASCII at the start of a text. Words are cut from it
// with no branch for each letter, which a processor could not predict.
type stretch struct {
	lower, upper, digit, apostrophe uint64
	size                            int
}

func (s *stretch) read(text string) {
	size := min(len(text), stretchBytes)
	var lower, upper, digit, apostrophe uint64
	for at := 0; at < size; at += 8 {
		bytes := eightAt(text, at)
		if bytes&tops != 0 {
			size = at
			break
		}
		shift := uint(at) % stretchBytes
		lower |= packed(between(bytes, 'a', 'z')) << shift
		upper |= packed(between(bytes, 'A', 'Z')) << shift
		digit |= packed(between(bytes, '0', '9')) << shift
		apostrophe |= packed(between(bytes, '\'', '\'')) << shift
	}
	s.lower, s.upper, s.digit, s.apostrophe, s.size = lower, upper, digit, apostrophe, size
}

// appendASCIIWords takes the words of one stretch, from an offset that is in no word. It leaves out a
// word that may go on after the stretch, and returns the offset up to which all are taken.
func appendASCIIWords(words []Word, text string, from int) (_ []Word, done int) {
	var s stretch
	s.read(text[from:])
	letter := s.lower | s.upper
	inWord := letter | s.digit
	inWord |= s.apostrophe & (inWord << 1) & (letter >> 1)
	starts, lasts := inWord&^(inWord<<1), inWord&^(inWord>>1)
	sureEnd := s.size
	if from+s.size < len(text) {
		// It takes two more bytes to tell whether a word goes on through an apostrophe.
		sureEnd -= 2
	}
	for ; starts != 0; starts, lasts = starts&(starts-1), lasts&(lasts-1) {
		start, end := bits.TrailingZeros64(starts), bits.TrailingZeros64(lasts)+1
		if end > sureEnd {
			return words, from + start
		}
		own := (lasts&-lasts)<<1 - starts&-starts
		traits := ifAny(s.lower&own, Letter|Lower) | ifAny(s.upper&own, Letter|Upper) | ifAny(s.digit&own, Digit) | ifAny(s.apostrophe&own, Apostrophe)
		words = append(words, Word{from + start, from + end, Traits(traits)})
	}
	return words, from + s.size
}

// ifAny gives a whole word, since the compiler would use a branch for a byte.
func ifAny(set uint64, traits Traits) (given uint) {
	if set != 0 {
		given = uint(traits)
	}
	return given
}
