package parity_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/model/http"
	"github.com/jostle/jostle/engine/model/openai"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/examples/internal/parity"
	"github.com/jostle/jostle/rules/importer"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

func TestRequestsAndVerdictsEqualPromptfoos(t *testing.T) {
	var scripted parity.Server
	server := httptest.NewServer(&scripted)
	defer server.Close()
	for name, value := range parity.Environment(server.URL) {
		t.Setenv(name, value)
	}
	configs, _ := filepath.Glob("testdata/*.yaml")
	if len(configs) == 0 {
		t.Fatal("there are no configs")
	}
	for _, config := range configs {
		t.Run(filepath.Base(config), func(t *testing.T) {
			want, err := parity.ReadRecord(config)
			must(t, err)
			var got parity.Record
			for i, document := range cellsOf(t, config) {
				var cases []*report.Case
				result, err := engine.Run(t.Context(), document, engine.Options{
					Adapters: []sdk.Adapter{openai.Adapter(), http.Adapter()}, AllCases: true,
					Recorder: engine.EachCase(func(c *report.Case) error { cases = append(cases, c); return nil }),
				})
				must(t, err)
				must(t, got.AddRun(i, result, cases))
			}
			got.Requests = scripted.TakeRequests()
			if found := got.Differences(want); found != nil {
				t.Error(strings.Join(found, "\n"))
			}
		})
	}
}

func cellsOf(t *testing.T, config string) (documents []*suite.Document) {
	t.Helper()
	text, err := os.ReadFile(config)
	must(t, err)
	text, _, err = importer.Translate(config, text)
	must(t, err)
	document, err := suite.Parse(importer.Name(config), text)
	must(t, err)
	cells, err := document.Cells()
	must(t, err)
	if cells == nil {
		return []*suite.Document{document}
	}
	for _, cell := range cells {
		documents = append(documents, cell.Document)
	}
	return documents
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
