package proxy_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/jostle/jostle/rules"
	"github.com/jostle/jostle/rules/proxy"
)

func ExampleNew() {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices":[{"message":{"content":"Write to ada@mail.org."}}]}`)
	}))
	defer model.Close()

	policy, err := rules.Compile("policy.toml", []byte(`test = [{assert = "not has_pii(output)", action = "mask"}]`), proxy.ReplyColumns())
	if err != nil {
		log.Fatal(err)
	}
	handler, err := proxy.New(policy, proxy.Options{Upstream: model.URL})
	if err != nil {
		log.Fatal(err)
	}

	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest("POST", "/v1/chat/completions", strings.NewReader(`{"messages":[]}`)))
	fmt.Println(reply.Body)
	// Output: {"choices":[{"message":{"content":"Write to ************."}}]}
}
