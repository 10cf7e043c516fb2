//go:build !unix

package sandbox

import "time"

var processStart = time.Now()

// processTime takes the process to have computed all along.
func processTime() time.Duration { return time.Since(processStart) }
