package http_test

import (
	"encoding/json"
	"fmt"
	nethttp "net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jostle/jostle/engine"
	"github.com/jostle/jostle/engine/model/http"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

func TestInputsThatAreSentAgainSinglyCountTowardsMaxCalls(t *testing.T) {
	var sent atomic.Int64
	server := httptest.NewServer(nethttp.HandlerFunc(func(w nethttp.ResponseWriter, r *nethttp.Request) {
		var texts []string
		err := json.NewDecoder(r.Body).Decode(&texts)
		if sent.Add(int64(len(texts))); err != nil || len(texts) > 1 {
			w.WriteHeader(nethttp.StatusUnprocessableEntity)
			return
		}
		_ = json.NewEncoder(w).Encode(texts)
	}))
	defer server.Close()
	const rows = 8
	var lines strings.Builder
	for i := range rows {
		fmt.Fprintf(&lines, `{"text": "row %d"}`+"\n", i)
	}
	for _, maxCalls := range []int{rows, rows + 3, 2 * rows} {
		document := suite.NewDocument("suite", map[string]any{
			"model": map[string]any{"type": "http", "url": server.URL, "batch": true, "request": "input"},
			"test":  []any{map[string]any{"assert": "output == input"}},
		})
		sent.Store(0)
		_, err := engine.Run(t.Context(), document, engine.Options{
			Adapters: []sdk.Adapter{http.Adapter()}, Data: []string{"-"}, Stdin: strings.NewReader(lines.String()), MaxCalls: maxCalls,
		})
		stopped := err != nil && strings.Contains(err.Error(), "--resume")
		if int(sent.Load()) > maxCalls || stopped != (maxCalls < 2*rows) {
			t.Errorf("with at most %d calls, %d inputs were sent, and the error is %v", maxCalls, sent.Load(), err)
		}
	}
}
