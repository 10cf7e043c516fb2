package sensitive

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func samples() map[Set][]string {
	body := strings.Repeat("aB3", 12)
	return map[Set][]string{
		Email: {"ann@example.com", "o'neil+x@mail.example.co.uk", "josé@bücher.de"},
		Phone: {"+1 415 555 0132", "+14155550132", "(415) 555-0132", "415.555.0132", "1-800-555-0199", "+44 (0)20 7946 0958", "020 7946 0958", "01 23 45 67 89"},
		Card:  {"4111111111111111", "4111 1111 1111 1111", "5500-0000-0000-0004", "3782 822463 10005", "4111\u00a01111\u00a01111\u00a01111"},
		IBAN:  {"GB82 WEST 1234 5698 7654 32", "DE89370400440532013000", "no9386011117947"},
		SSN:   {"123-45-6789", "123 45 6789", "123\u201145\u20116789"},
		IP:    {"192.168.0.1", "2001:db8::8a2e:370:7334", "fe80::1"},
		Key: {
			"sk-" + body, "sk-proj-" + body, "ghp_" + body, "hf_" + body, "AKIA" + strings.Repeat("A7", 8), "eyJ" + body + "." + body + ".a",
			"-----BEGIN RSA PRIVATE" + " KEY-----\n" + body + "\n-----END RSA PRIVATE KEY-----",
		},
	}
}

func TestFinds(t *testing.T) {
	for set, texts := range samples() {
		for _, text := range texts {
			for _, frame := range [][2]string{{"", ""}, {"Use ", ". Then"}, {`"x":"`, `"}`}, {"号码是", "。"}, {"no. 7: ", ", or 12"}} {
				want := frame[0] + strings.Repeat("*", utf8.RuneCountInString(text)) + frame[1]
				if got := set.Mask(frame[0] + text + frame[1]); got != want {
					t.Errorf("%q: got %q", text, got)
				}
			}
		}
	}
}

func TestMasksWhatEscapesHide(t *testing.T) {
	for _, text := range []string{`ann\u0040example.com`, `ann\\u0040example.com`, `jos\u00e9@b\u00fccher.de`, `\u0031\u00323-45-678\u0039`} {
		if got, want := Personal.Mask(`é \u12 "`+text+`" \u`), `é \u12 "`+strings.Repeat("*", len(text))+`" \u`; got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"@ann", "a@b", "logo@2x.png", "pkg@1.2.3", "4111 1111 1111 1112", "GB82 WEST 1234 5698 7654 33", "0.4111111111111111",
		"000-12-3456", "666-12-3456", "123-00-4567", "123-45 6789", "1-123-45-6789", "999.1.1.1", "1.2.3.4.5", "v1.2.3.4", "12:30:45", "std::vector", "a[1::2]",
		"2024-01-02", "01-02-2024 10:30", "1,234,567,890", "1700000000", "+12.3456789", "0.1234567890", "ISBN 978-0-306-40615-7", "1990-2000", "10 20 30 40 50 60 70",
		"task-" + strings.Repeat("aB3", 12), "sk-learn-is-a-library-for-machine-learning", "-----BEGIN CERTIFICATE-----",
	} {
		if got := (Personal | Key).Mask(text); got != text {
			t.Errorf("%q is masked as %q", text, got)
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add("a@b.co +1 (415) 555-0132 ::1 DE89 123-45-6789 4111 1111 sk-")
	f.Fuzz(func(t *testing.T, text string) {
		if masked := (Personal | Key).Mask(text); utf8.ValidString(text) && utf8.RuneCountInString(masked) != utf8.RuneCountInString(text) {
			t.Fatalf("%q is masked as %q", text, masked)
		}
	})
}
