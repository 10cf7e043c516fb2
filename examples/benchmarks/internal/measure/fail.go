package measure

import (
	"flag"
	"fmt"
	"log"
	"os"
)

// failure unwinds a benchmark as far as Main, so that its files and processes are cleaned up.
type failure struct{ error }

// Main parses the flags, and runs a benchmark in a temporary folder.
func Main(run func(dir string)) {
	flag.Parse()
	log.SetFlags(0)
	defer func() {
		if cause := recover(); cause != nil {
			if _, known := cause.(failure); !known {
				panic(cause)
			}
			log.Fatal(cause)
		}
	}()
	dir := Must(os.MkdirTemp("", "jostle-benchmark-"))
	defer os.RemoveAll(dir)
	run(dir)
}

// Fail ends the benchmark: after any error, its figures would mean nothing.
func Fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

// Check fails on an error.
func Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Must returns the value, or fails on an error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}
