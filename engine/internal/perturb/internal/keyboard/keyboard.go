// Package keyboard knows which keys lie next to each other.
package keyboard

//go:generate go run ./generate

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Layout holds, for each letter and digit of a keyboard, those around it, in the same case.
type Layout struct {
	latin  [256][]string
	others map[rune][]string
}

// Around returns the keys that touch the one for r, or nothing if the keyboard lacks it.
func (l *Layout) Around(r rune) []string {
	if uint32(r) < uint32(len(l.latin)) {
		return l.latin[r]
	}
	return l.others[r]
}

// Names lists the layouts: three by their first letters, then those of languages by their tags.
func Names() []string {
	return append([]string{"qwerty", "qwertz", "azerty"}, slices.Sorted(maps.Keys(national()))...)
}

// Named returns a layout, or nil for a name that Names does not list.
func Named(name string) *Layout {
	switch name {
	case "qwerty":
		return qwerty()
	case "qwertz":
		return qwertz()
	case "azerty":
		return azerty()
	}
	return Of(name)
}

// Of returns the usual layout of a language other than English, or nil.
func Of(language string) *Layout {
	if layout := national()[language]; layout != nil {
		return layout()
	}
	return nil
}

var (
	qwerty = cased("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
	qwertz = cased("1234567890ß", "qwertzuiopü", "asdfghjklöä", "yxcvbnm")
	azerty = cased("1234567890", "azertyuiop", "qsdfghjklmù", "wxcvbn")
)

//go:embed layouts.txt
var generated string

var national = sync.OnceValue(func() map[string]func() *Layout {
	levels := map[string][][]string{}
	for line := range strings.Lines(generated) {
		if fields := strings.Fields(line); fields[0] != "#" {
			levels[fields[0]] = append(levels[fields[0]], fields[1:])
		}
	}
	layouts := map[string]func() *Layout{}
	for language := range levels {
		layouts[language] = sync.OnceValue(func() *Layout { return fromLevels(levels[language]) })
	}
	return layouts
})

// cased describes a keyboard on which Shift gives each letter's capital.
func cased(rows ...string) func() *Layout {
	return sync.OnceValue(func() *Layout {
		layout := &Layout{others: map[rune][]string{}}
		eachNeighbour(rows, func(key, neighbour rune) {
			layout.add(key, neighbour)
			if capital := unicode.ToUpper(key); capital != key {
				layout.add(capital, unicode.ToUpper(neighbour))
			}
		})
		return layout
	})
}

// fromLevels pairs letters with letters, marks with marks and digits with digits, since a vowel sign
// needs a letter to sit on. What the keyboard lacks of ASCII was typed on a second one, taken to be qwerty.
func fromLevels(levels [][]string) *Layout {
	layout := &Layout{others: map[rune][]string{}}
	for _, rows := range levels {
		eachNeighbour(rows, func(key, neighbour rune) {
			sameKind := unicode.IsLetter(key) == unicode.IsLetter(neighbour) && unicode.IsMark(key) == unicode.IsMark(neighbour)
			if sameKind && key != '.' && neighbour != '.' {
				layout.add(key, neighbour)
			}
		})
	}
	for key, around := range layout.latin {
		if around == nil {
			layout.latin[key] = qwerty().latin[key]
		}
	}
	return layout
}

// eachNeighbour takes each row to start half a key to the right of the one above.
func eachNeighbour(lines []string, visit func(key, neighbour rune)) {
	rows := make([][]rune, len(lines))
	for i, line := range lines {
		rows[i] = []rune(line)
	}
	for y, row := range rows {
		for x, key := range row {
			for _, step := range [][2]int{{0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}} {
				if x, y := x+step[0], y+step[1]; y >= 0 && y < len(rows) && x >= 0 && x < len(rows[y]) {
					visit(key, rows[y][x])
				}
			}
		}
	}
}

func (l *Layout) add(key, neighbour rune) {
	if int(key) < len(l.latin) {
		l.latin[key] = append(l.latin[key], string(neighbour))
	} else {
		l.others[key] = append(l.others[key], string(neighbour))
	}
}
