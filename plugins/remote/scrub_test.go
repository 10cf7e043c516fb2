package remote_test

import (
	"testing"

	"github.com/jostle/jostle/plugins/remote"
)

func TestEachSecretGetsItsOwnStandIn(t *testing.T) {
	standIns := map[string]string{"contoso": "${TENANT}", "contoso/key": "${KEY}", "TENANT": "***", "ok": "***", "": "***"}
	for _, c := range []struct {
		text    string
		anyCase bool
		want    string
	}{
		{"contoso, contoso/key, ok", false, "${TENANT}, ${KEY}, ok"},
		{`contoso%2Fkey contoso\/key contoso&#x2F;key Y29udG9zby9rZXk=`, false, "${KEY} ${KEY} ${KEY} ${KEY}k="},
		{"Contoso", false, "Contoso"},
		{"Contoso", true, "${TENANT}"},
	} {
		scrub, err := remote.Scrubber(standIns, 4, c.anyCase)
		if err != nil {
			t.Fatal(err)
		}
		if got := scrub(c.text); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
