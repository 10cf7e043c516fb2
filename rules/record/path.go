package record

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jostle/jostle/rules/internal/value"
)

// Whole is the name of the column that holds the whole record, as an object.
const Whole = "*"

// SameName compares the names of columns, ignoring case and outer spaces. It takes a space, a hyphen
// and an underscore for the same.
func SameName(a, b string) bool {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	for a != "" && b != "" {
		x, n := utf8.DecodeRuneInString(a)
		y, m := utf8.DecodeRuneInString(b)
		if x != y && foldName(x) != foldName(y) {
			return false
		}
		a, b = a[n:], b[m:]
	}
	return a == b
}

func foldName(r rune) rune {
	if r == '-' || unicode.IsSpace(r) {
		return '_'
	}
	return unicode.ToLower(r)
}

// Find finds a path among names: exactly if it can, else by SameName, else as a name and a path within
// its value. The index is -1 for no match; twice says that another name matches as well.
func Find(path string, names []string) (index int, within string, twice bool) {
	return pick(path, len(names), func(i int) string { return names[i] })
}

func pick(path string, n int, name func(int) string) (index int, within string, twice bool) {
	for head := path; ; {
		for _, loose := range [...]bool{false, true} {
			index = -1
			for i := range n {
				if candidate := name(i); candidate == head || loose && SameName(candidate, head) {
					index, twice = i, index >= 0
				}
			}
			if index >= 0 {
				return index, strings.TrimPrefix(path[len(head):], "."), twice
			}
		}
		cut := strings.LastIndexAny(head, ".[")
		if cut <= 0 || cut == len(path)-1 {
			return -1, "", false
		}
		head = path[:cut]
	}
}

// pickItem reads a list index, written 0, [0] or -1 for the last, off the start of a path.
func pickItem(path string) (index int, within string, ok bool) {
	path = strings.TrimPrefix(path, "[")
	within = strings.TrimLeft(strings.TrimPrefix(path, "-"), "0123456789")
	index, err := strconv.Atoi(path[:len(path)-len(within)])
	within = strings.TrimPrefix(within, "]")
	endsStep := within == "" || within[0] == '.' || within[0] == '['
	return index, strings.TrimPrefix(within, "."), err == nil && endsStep
}

// Reach follows a path into a value. Text that holds JSON, as a cell may, counts as that JSON. twice
// says that two keys match one step, so that the value is in doubt.
func Reach(from any, path string) (reached any, found, twice bool) {
	if path == "" {
		return from, true, false
	}
	switch from := value.Plain(from).(type) {
	case string:
		if held, ok := heldJSON(from); ok {
			return valueAt(Member{Raw: held}.locate(path))
		}
	case []any:
		i, within, ok := pickItem(path)
		if i < 0 {
			i += len(from)
		}
		if ok && 0 <= i && i < len(from) {
			return Reach(from[i], within)
		}
	case map[string]any:
		if exact, ok := from[path]; ok {
			return exact, true, false
		}
		keys := make([]string, 0, 16)
		for key := range from {
			keys = append(keys, key)
		}
		if i, within, outerTwice := Find(path, keys); i >= 0 {
			reached, found, twice = Reach(from[keys[i]], within)
			return reached, found, twice || outerTwice
		}
	}
	return nil, false, false
}
