package text

import "github.com/jostle/jostle/rules/record"

// label is a class or an entity type: key is equal for all ways to write it, and name is for people.
type label struct{ key, name string }

func readLabel(value any) (label, bool) {
	key, name, ok := record.Label(value)
	return label{key, name}, ok
}

func labelKey(value any) string {
	key, _, _ := record.Label(value)
	return key
}

// polarity is 1 for a key that usually names the positive class, -1 for the negative one, else 0.
func polarity(key string) int {
	switch key {
	case "1", "yes", "pos", "positive":
		return 1
	case "0", "-1", "no", "neg", "negative":
		return -1
	}
	return 0
}
