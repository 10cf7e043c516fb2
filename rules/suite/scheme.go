package suite

import "strings"

// Scheme returns what stands before the :// of a data path that is an address, and "" for a file's path.
func Scheme(path string) string {
	scheme, _, found := strings.Cut(path, "://")
	isDrive := len(scheme) == 1
	if !found || isDrive || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		return ""
	}
	return scheme
}
