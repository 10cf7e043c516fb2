package function

import "testing"

func TestSchemaTakesALongWholeNumberAsAnInteger(t *testing.T) {
	schema, err := compileSchema(`{"properties": {"id": {"type": "integer"}}}`)
	if err != nil {
		t.Fatal(err)
	}
	for text, keeps := range map[string]bool{`{"id": 89441000300012345671}`: true, `{"id": "89441000300012345671"}`: false} {
		if breach, err := validate(schema, text); err != nil || (breach == "") != keeps {
			t.Errorf("%s: got %q, %v", text, breach, err)
		}
	}
}
