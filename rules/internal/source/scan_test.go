package source

import (
	"flag"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

func TestScanJSONAcceptsWhatHuJSONDoes(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	pieces := rapid.SampledFrom([]string{"", "", " ", ",", ",", "1", "]", ":", "/", "/*", "/* ] */", "// \"\n", `"//"`, `"\"/*"`, `"\d"`})
	valid := 0
	rapid.Check(t, func(t *rapid.T) {
		parts := strings.Fields(`{ "a" : [ 1 , "/*" , [ ] ] , "b" : { } }`)
		piece := pieces.Draw(t, "first") + pieces.Draw(t, "second")
		for at := range len(parts) + 1 {
			src := strings.Join(parts[:at], " ") + " " + piece + strings.Join(parts[at:], " ") + "\n"
			_, got := ScanJSON([]byte(src), 10)
			if _, want := hujson.Parse([]byte(src)); (got == nil) != (want == nil) {
				t.Fatalf("%s: got %v, want %v", src, got, want)
			} else if got == nil {
				valid++
			}
		}
	})
	if valid < 100 {
		t.Errorf("only %d texts were valid", valid)
	}
}

func TestScanJSONGivesLines(t *testing.T) {
	got, err := ScanJSON([]byte("/* one\ntwo */ {\n\"a\":\n[1,\n2,],\n} // end"), 10)
	if err != nil || got.Line != 2 || got.Children[0].Line != 3 || got.Children[0].Children[1].Line != 5 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := ScanJSON([]byte("{\n\"a\": \"\\d\"}"), 10); err == nil || err.Line != 2 || !strings.Contains(err.Error(), "a backslash is written") {
		t.Errorf("got %v", err)
	}
}
