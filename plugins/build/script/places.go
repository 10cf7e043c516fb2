package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// placesOf boils a source map down to the Places of runtime/errors.ts: only lines, and only of the
// author's own files. Lines and columns count from 1, as in QuickJS's stack traces.
func placesOf(sourceMap []byte) (string, error) {
	var parsed struct {
		Sources  []string
		Mappings string
	}
	if err := json.Unmarshal(sourceMap, &parsed); err != nil {
		return "", err
	}
	places := map[int][][2]any{}
	var source, sourceLine int
	for line, segments := range strings.Split(parsed.Mappings, ";") {
		column, last := 0, ""
		for segment := range strings.SplitSeq(segments, ",") {
			steps := decodeVLQ(segment)
			if len(steps) < 4 {
				continue
			}
			column, source, sourceLine = column+steps[0], source+steps[1], sourceLine+steps[2]
			if source < 0 || source >= len(parsed.Sources) {
				return "", errors.New("the source map names a file that it does not have")
			}
			place := ""
			if file := parsed.Sources[source]; isAuthors(file) {
				place = fmt.Sprintf("%s:%d", file, sourceLine+1)
			}
			if place != last {
				places[line+1], last = append(places[line+1], [2]any{column + 1, place}), place
			}
		}
	}
	encoded, err := json.Marshal(places)
	return string(encoded), err
}

func isAuthors(file string) bool {
	isKit := strings.HasPrefix(file, "jostle-kit/") || strings.HasSuffix(file, "sdk/ts/index.ts")
	return !isKit && !strings.Contains(file, "node_modules/")
}

func decodeVLQ(segment string) (numbers []int) {
	const digits, more = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 32
	value, shift := 0, 0
	for _, character := range segment {
		digit := strings.IndexRune(digits, character)
		value, shift = value|digit&(more-1)<<shift, shift+5
		if digit&more != 0 {
			continue
		}
		number := value >> 1
		if value&1 != 0 {
			number = -number
		}
		numbers, value, shift = append(numbers, number), 0, 0
	}
	return numbers
}
