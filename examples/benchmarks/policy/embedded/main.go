// Embedded links package rules and nothing else of jostle, to show its speed and size. It checks each
// line of a file against a policy, and prints the failures of each rule.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/jostle/jostle/rules"
)

func main() {
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(dataPath, policyPath string) error {
	source, err := os.ReadFile(policyPath)
	if err != nil {
		return err
	}
	policy, err := rules.Compile(policyPath, source)
	if err != nil {
		return err
	}
	file, err := os.Open(dataPath)
	if err != nil {
		return err
	}
	failures := map[string]int{}
	for decoder := json.NewDecoder(file); ; {
		var record map[string]any
		if err := decoder.Decode(&record); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		for _, violation := range policy.Check(context.Background(), record) {
			failures[violation.Test]++
		}
	}
	var counts []int
	for _, test := range []string{"no disclaimer", "polite", "addresses the reader", "no key", "not a shrug", "short"} {
		counts = append(counts, failures[test])
	}
	fmt.Println(counts)
	return nil
}
