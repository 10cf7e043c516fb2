package locale

import (
	"strings"
	"testing"
)

func TestCanonical(t *testing.T) {
	for given, want := range map[string]string{"DE": "de", "pt_br": "pt-BR", "deu": "de", "zh-hant": "zh-Hant", "": "", "und": "", "jp": "", "German": "", "x-mine": ""} {
		if got, err := Canonical(given); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q, %v; want %q", given, got, err, want)
		}
	}
}

func TestKey(t *testing.T) {
	for tag, want := range map[Tag]string{"": "en", "pt-BR": "pt", "zh-TW": "zh", "zh-Latn": "zh-Latn", "hi-Latn": "hi-Latn", "ru-Cyrl": "ru"} {
		if got := tag.Key(); got != want {
			t.Errorf("%q has the key %q, want %q", tag, got, want)
		}
	}
}

func TestWarning(t *testing.T) {
	for _, c := range []struct {
		tag        Tag
		text, want string
	}{
		{"", "Мы ждали сорок минут", "Cyrillic"},
		{"de", "खाना अच्छा नहीं था", "Devanagari"},
		{"ar", "The food was cold", "Latin"},
		{"ja", "これはとても良いカメラです", ""},
		{"zh", "我的新 iPhone 很好用", ""},
		{"en", "He wrote спасибо on the card", ""},
		{"hi-Latn", "khana accha nahin tha", ""},
		{"km", "Phnom Penh and Siem Reap", ""},
		{"ru", "12345 678 ok", ""},
	} {
		var sample Sample
		sample.Add(1, c.text)
		sample.Add(SampleRows+1, strings.Repeat("λ", 400))
		if got := sample.Warning(c.tag, "%s"); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q in %q: %q, want %q", c.text, c.tag, got, c.want)
		}
	}
}
