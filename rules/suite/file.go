package suite

import (
	"fmt"
	"io"
	"os"
)

// ReadFile reads a suite, or a file that one names, without holding more than limit bytes of it. The
// error for a larger file ends with the advice.
func ReadFile(path string, limit int, advice string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB; %s", path, limit>>20, advice)
	}
	return content, err
}
