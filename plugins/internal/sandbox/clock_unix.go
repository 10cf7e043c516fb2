//go:build unix

package sandbox

import (
	"syscall"
	"time"
)

// processTime is how long the process has computed.
func processTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
