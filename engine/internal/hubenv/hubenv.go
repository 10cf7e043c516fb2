// Package hubenv follows the environment variables of huggingface_hub, for models and data alike.
package hubenv

import (
	"cmp"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Endpoint returns the hub's address, without a final slash.
func Endpoint() string {
	return strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

// Offline reports whether the hub must not be asked.
func Offline() bool { return isOn("HF_HUB_OFFLINE") || isOn("TRANSFORMERS_OFFLINE") }

// Token returns the user's token, from the environment or from a login, or "".
func Token() string {
	if isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return ""
	}
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		return token
	}
	saved, _ := os.ReadFile(cmp.Or(envPath("HF_TOKEN_PATH"), filepath.Join(home(), "token")))
	return strings.TrimSpace(string(saved))
}

// Cache returns the folder of huggingface_hub's downloads.
func Cache() string {
	return cmp.Or(envPath("HF_HUB_CACHE"), envPath("HUGGINGFACE_HUB_CACHE"), filepath.Join(home(), "hub"))
}

// IsCommit tells a revision that cannot move from a branch or a tag.
func IsCommit(revision string) bool {
	_, err := hex.DecodeString(revision)
	return err == nil && len(revision) == 40
}

func isOn(variable string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv(variable)))
}

func home() string {
	user, _ := os.UserHomeDir()
	return cmp.Or(envPath("HF_HOME"), filepath.Join(cmp.Or(envPath("XDG_CACHE_HOME"), filepath.Join(user, ".cache")), "huggingface"))
}

func envPath(variable string) string {
	path := os.ExpandEnv(os.Getenv(variable))
	if rest, ok := strings.CutPrefix(path, "~"); ok {
		user, _ := os.UserHomeDir()
		return filepath.Join(user, rest)
	}
	return path
}
