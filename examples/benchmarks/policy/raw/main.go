// Raw gives package rules each line of a file as it is, and prints the failures of each rule.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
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
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 64<<10), 32<<20)
	for lines.Scan() {
		decision := policy.DecideJSON(context.Background(), lines.Bytes())
		if decision.Error != "" {
			return errors.New(decision.Error)
		}
		for _, violation := range decision.Violations {
			failures[violation.Test]++
		}
	}
	var counts []int
	for _, test := range policy.Tests() {
		counts = append(counts, failures[test])
	}
	fmt.Println(counts)
	return lines.Err()
}
