package lexicon

// sieve has a bit for each word of a set, which turns most other words away before they are
// hashed. It ignores the case of ASCII letters.
type sieve [1 << 10]uint64

func (s *sieve) add(word string)      { s.set(sketch(word)) }
func (s *sieve) has(word string) bool { return s.isSet(sketch(word)) }

func (s *sieve) set(bit uint16)        { s[bit/64] |= 1 << (bit % 64) }
func (s *sieve) isSet(bit uint16) bool { return s[bit/64]&(1<<(bit%64)) != 0 }

// pairOf is the sketch of two words in a row.
func pairOf(first, second uint16) uint16 { return first*31 + second }

func sketch(word string) uint16 {
	n := uint(len(word))
	mixed := uint32(word[0]) | uint32(word[n/2])<<8 | uint32(word[n-1])<<16 | uint32(word[n/4])<<24
	return uint16(((mixed|0x20202020)*0x9e3779b1)>>16) + uint16(n)
}
