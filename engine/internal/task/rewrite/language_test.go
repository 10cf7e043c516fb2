package rewrite

import (
	"fmt"
	"testing"

	"github.com/jostle/jostle/sdk"
)

func TestBackTranslationStartsFromTheSuitesLanguage(t *testing.T) {
	given := sdk.Params{"language": "English", "via": []string{"German", "French"}}
	for tag, want := range map[string]string{"de": "German [English French]", "ja": "Japanese [German French]", "en": "English [German French]"} {
		params, err := translateFrom(tag, given)
		if got := fmt.Sprint(params["language"], " ", params["via"]); err != nil || got != want {
			t.Errorf("%s: %s, %v; want %s", tag, got, err, want)
		}
	}
}
