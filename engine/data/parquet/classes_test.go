package parquet

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/jostle/jostle/engine/data"
)

func TestClassNames(t *testing.T) {
	content, err := os.ReadFile("testdata/classes.parquet")
	if err != nil {
		t.Fatal(err)
	}
	for asked, rows := range map[bool][]string{
		false: {`["A great film",1,[0,1],{"topic":0},{"kind":[1]},[{"kind":1}],0]`},
		true: {
			`["A great film","positive",["O","B-PER"],{"topic":"film"},{"kind":["b"]},[{"kind":"b"}],0]`,
			`["An awful meal","negative",[],{"topic":"food"},{"kind":[]},[],1]`,
			`["Who knows",null,["B-PER"],null,{"kind":["a"]},[],2]`,
		},
	} {
		r, err := Format().Open(data.File{ReaderAt: bytes.NewReader(content), Size: int64(len(content)), ClassNames: asked})
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range rows {
			values, err := r.Next()
			if got, _ := json.Marshal(values); err != nil || string(got) != want {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		}
	}
}

func TestClassNamesOfOlderVersions(t *testing.T) {
	const label = `{"_type":"ClassLabel","names":["a","b"]}`
	for _, c := range []struct{ feature, value, want string }{
		{`{"_type":"Sequence","feature":` + label + `}`, `[1,2,-1]`, `["b",2,null]`},
		{`{"_type":"Sequence","feature":{"kind":` + label + `}}`, `{"kind":[0]}`, `{"kind":["a"]}`},
		{`[{"kind":` + label + `,"at":{"_type":"Value"}}]`, `[{"at":-1,"kind":0}]`, `[{"at":-1,"kind":"a"}]`},
	} {
		var parsed [2]any
		if err := json.Unmarshal([]byte("["+c.feature+","+c.value+"]"), &parsed); err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(classesOf(parsed[0]).name(parsed[1])); string(got) != c.want {
			t.Errorf("%s: got %s", c.feature, got)
		}
	}
}
