// Package seek has the searches in which a policy spends most of its time. On amd64 they read 32
// bytes at a time.
package seek

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

const ones, highs = 0x0101010101010101, 0x8080808080808080

// word compiles to one load.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// ASCII returns the length of the ASCII that a text starts with.
func ASCII(text string) int {
	rest := text
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&highs == 0 {
		rest = rest[32:]
	}
	for len(rest) >= 8 && word(rest)&highs == 0 {
		rest = rest[8:]
	}
	for rest != "" && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// Length counts code points.
func Length(text string) int {
	plain := ASCII(text)
	return plain + utf8.RuneCountInString(text[plain:])
}

// Plain returns the length of the text before a quote, a backslash or a control character.
func Plain(text string) int {
	at := 0
	for ; at+8 <= len(text); at += 8 {
		w := word(text[at:])
		// Flipping bit 1 turns the quote into 0x20 and keeps control characters below it.
		if special := ((w ^ ones*2 - ones*0x21) | (w ^ ones*'\\' - ones)) &^ w & highs; special != 0 {
			return at + bits.TrailingZeros64(special)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// probe is a byte to look for at an offset from a start. Bits of ignore are set in the text's byte first.
type probe struct {
	offset       int
	want, ignore byte
}

// portablePair is pair in plain Go.
func portablePair(text string, starts int, a, b *probe) int {
	for start := 0; start < starts; start++ {
		if a.ignore == 0 {
			skip := strings.IndexByte(text[start+a.offset:starts+a.offset], a.want)
			if skip < 0 {
				break
			}
			start += skip
		}
		for start+8 < starts && !hasZero((word(text[start+a.offset:])|ones*uint64(a.ignore))^ones*uint64(a.want)) {
			start += 8
		}
		if text[start+a.offset]|a.ignore == a.want && text[start+b.offset]|b.ignore == b.want {
			return start
		}
	}
	return -1
}

func hasZero(w uint64) bool { return (w-ones)&^w&highs != 0 }
