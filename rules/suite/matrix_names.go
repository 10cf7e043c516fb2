package suite

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/jostle/jostle/rules/internal/source"
)

const (
	maxLabelBytes = 48
	hiddenValue   = "[hidden]"
)

// labelChoices gives each value of an axis a label of its own, also where file names ignore case.
func labelChoices(a axis) {
	taken := map[string]bool{}
	for i := range a.choices {
		chosen := &a.choices[i]
		if chosen.label == "" && len(chosen.settings) == 1 {
			chosen.label = labelOf(chosen.settings[0].key, chosen.settings[0].value)
		}
		label := cmp.Or(fileSafe(chosen.label), fileSafe(fmt.Sprintf("%s-%d", lastName(a.key), i+1)), "cell")
		chosen.label = label
		for n := 2; taken[strings.ToLower(chosen.label)]; n++ {
			chosen.label = fmt.Sprintf("%s-%d", label, n)
		}
		taken[strings.ToLower(chosen.label)] = true
	}
}

// labelOf returns "" for a value that makes no short name, such as a prompt.
func labelOf(key string, value *source.Node) string {
	for _, name := range []string{"name", "path", "type"} {
		if field := value.Fields[name]; field != nil {
			return labelOf(name, field)
		}
	}
	name := lastName(key)
	text, isText := value.Value.(string)
	switch {
	case value.Kind != source.Scalar || value.IsNull() || slices.ContainsFunc(strings.Split(key, "."), holdsCredentials):
		return ""
	case !isText:
		return fmt.Sprintf("%s=%v", name, value.Value)
	case strings.HasSuffix(name, "_file"):
		return strings.TrimSuffix(path.Base(text), path.Ext(text))
	case strings.Contains(text, "://") || strings.ContainsAny(text, " \n{") || len(path.Base(text)) > maxLabelBytes:
		return ""
	}
	return path.Base(text)
}

func lastName(key string) string { return key[strings.LastIndex(key, ".")+1:] }

func fileSafe(label string) string {
	words := strings.FieldsFunc(label, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune("._-=", r)
	})
	label = strings.Join(words, "-")
	return strings.Trim(strings.ToValidUTF8(label[:min(len(label), maxLabelBytes)], ""), ".-")
}

// cellName keeps clear of the other names in a run's folder, and of the devices of Windows.
func cellName(labels []string) string {
	name := strings.Join(labels, "+")
	if regexp.MustCompile(`(?i)^(partial|report\.(json|html)|junit\.xml|cases\.jsonl|(con|prn|aux|nul|com\d|lpt\d)(\..*)?)$`).MatchString(name) {
		return "cell+" + name
	}
	return name
}

func holdsCredentials(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
	endings := []string{"headers", "secrets", "secret", "password", "authorization", "api_key", "apikey", "_token"}
	return name == "env" || name == "token" || name == "key" ||
		slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// withoutCredentials makes a value fit for a report. It changes the tables and lists that it is given.
func withoutCredentials(key string, value any) any {
	if slices.ContainsFunc(strings.Split(key, "."), holdsCredentials) {
		return hiddenValue
	}
	switch v := value.(type) {
	case map[string]any:
		for name, field := range v {
			v[name] = withoutCredentials(name, field)
		}
	case []any:
		for i, item := range v {
			v[i] = withoutCredentials("", item)
		}
	case string:
		if strings.Contains(v, "://") {
			v = regexp.MustCompile(`://[^/\s]*@`).ReplaceAllString(v, "://"+hiddenValue+"@")
			return regexp.MustCompile(`(://[^?\s]*\?)\S+`).ReplaceAllString(v, "${1}"+hiddenValue)
		}
	}
	return value
}
