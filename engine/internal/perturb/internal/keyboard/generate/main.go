// Command generate writes the keyboard package's layouts.txt. It needs Debian's xkb-data,
// libxkbcommon-tools and x11proto-dev.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const keysymFile = "/usr/include/X11/keysymdef.h"

// layouts pairs each language with the name of its usual layout in xkb-data.
var layouts = [][2]string{{"ar", "ara"}, {"de", "de"}, {"es", "es"}, {"fr", "fr"}, {"hi", "in"}, {"pt", "br"}, {"ru", "ru"}, {"tr", "tr"}}

var (
	keysymLine = regexp.MustCompile(`#define XK_(\w+)\s+0x\w+\s*/\*[ (]U\+([0-9A-F]+)`)
	// keyBlock has a key's name, and its symbols without and with Shift.
	keyBlock = regexp.MustCompile(`key <(A[B-E]\d\d)>\s*\{[^}]*?\[\s+(\w+),\s*(\w+)`)
)

func main() {
	text, err := generate()
	if err == nil {
		err = os.WriteFile("layouts.txt", []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate() (string, error) {
	header, err := os.ReadFile(keysymFile)
	if err != nil {
		return "", err
	}
	codes := map[string]string{}
	for _, match := range keysymLine.FindAllStringSubmatch(string(header), -1) {
		codes[match[1]] = match[2]
	}
	var out strings.Builder
	out.WriteString("# Generated from xkb-data; do not edit. A language, then its rows without or with Shift. A dot is any other key.\n")
	for _, layout := range layouts {
		keymap, err := exec.Command("xkbcli", "compile-keymap", "--layout", layout[1]).Output()
		if err != nil {
			return "", fmt.Errorf("xkbcli, for %s: %w", layout[1], err)
		}
		keys := keyBlock.FindAllStringSubmatch(string(keymap), -1)
		if len(keys) == 0 {
			return "", fmt.Errorf("xkbcli gave no keys for %s", layout[1])
		}
		for level := range 2 {
			typed := map[string]rune{}
			for _, key := range keys {
				typed[key[1]] = character(key[2+level], codes)
			}
			out.WriteString(layout[0] + rows(typed) + "\n")
		}
	}
	return out.String(), nil
}

// character returns what a keysym types, or zero for a dead key and the like.
func character(keysym string, codes map[string]string) rune {
	hex, named := codes[keysym]
	if !named {
		hex = strings.TrimPrefix(keysym, "U")
	}
	code, _ := strconv.ParseInt(hex, 16, 32)
	return rune(code)
}

func rows(typed map[string]rune) string {
	const keysInRow = 12
	var out strings.Builder
	for _, row := range "EDCB" {
		out.WriteByte(' ')
		for column := 1; column <= keysInRow; column++ {
			r := typed[fmt.Sprintf("A%c%02d", row, column)]
			if !spellsWords(r) {
				r = '.'
			}
			out.WriteRune(r)
		}
	}
	return out.String()
}

// spellsWords leaves out ordinal signs, and the ligatures that a key gives for two Arabic letters.
func spellsWords(r rune) bool {
	const firstPresentationForm = 0xfb00
	return unicode.In(r, unicode.Ll, unicode.Lu, unicode.Lo, unicode.M, unicode.Nd) && r != 'º' && r != 'ª' && r < firstPresentationForm
}
