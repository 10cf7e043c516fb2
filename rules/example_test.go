package rules_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jostle/jostle/rules"
)

func Example() {
	policy, err := rules.Compile("policy.toml", []byte(`
[[test]]
name = "no disclaimer"
operator = "not_icontains"
value = "as an AI"
`))
	if err != nil {
		log.Fatal(err)
	}
	output := "Well, As An AI I cannot say."
	for _, v := range policy.Check(context.Background(), map[string]any{"output": output}) {
		fmt.Println(v.Test, v.Verdict, v.Severity, output[v.Span.Start:v.Span.End])
		fmt.Println(v.Message)
	}
	// Output:
	// no disclaimer fail error As An AI
	// output contains "as an AI", ignoring case
}

func ExamplePolicy_NewStream() {
	policy, err := rules.Compile("policy.toml", []byte(`
[[test]]
assert = "not has_pii(output)"
action = "mask"
`))
	if err != nil {
		panic(err)
	}
	stream := policy.NewStream(context.Background(), nil)
	for _, chunk := range []string{"Write to ann@exa", "mple.com today."} {
		text, ok := stream.Push(chunk)
		if fmt.Print(text); !ok {
			break
		}
	}
	rest, decision := stream.End(nil)
	fmt.Println(rest, decision.Allow)
	// Output: Write to *************** today. true
}
