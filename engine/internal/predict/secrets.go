package predict

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/plugins/remote"
)

const (
	// minSecretBytes spares a placeholder key such as EMPTY or ollama, which is a word in many a reply.
	minSecretBytes = 7
	// sealPrefix starts what the cache holds in a secret's place.
	sealPrefix = "${secret:"
)

// KeepSecrets keeps the secrets of all the models out of the cache, and returns the mask for reports,
// which is nil if there are none. Tests see answers as they are. Call it before the first request.
func (m Models) KeepSecrets() (mask func(string) string, err error) {
	secrets := map[string]string{}
	for _, p := range m {
		maps.Copy(secrets, p.model.Secrets)
	}
	maps.DeleteFunc(secrets, func(secret, _ string) bool { return len(secret) < minSecretBytes })
	if mask, err = remote.Masker(slices.Collect(maps.Keys(secrets))); err != nil {
		return nil, err
	}
	for _, p := range m {
		if p.config.Cache != nil {
			p.config.Cache = newSealedCache(p.config.Cache, secrets, mask)
		}
	}
	if len(secrets) == 0 {
		return nil, nil
	}
	return mask, nil
}

// sealedCache stores each secret as a seal, and puts it back on reading.
type sealedCache struct {
	Cache
	seal, unseal *strings.Replacer
	mask         func(string) string
}

func newSealedCache(cache Cache, secrets map[string]string, mask func(string) string) Cache {
	var seals, unseals []string
	// The longest goes first, as a whole address may hold a shorter secret.
	for _, secret := range slices.SortedFunc(maps.Keys(secrets), func(a, b string) int { return len(b) - len(a) }) {
		quoted, _ := json.Marshal(secret)
		inJSON := string(quoted[1 : len(quoted)-1])
		// A few bytes of a hash tell one value of a variable from the next, and give neither away.
		sum := sha256.Sum256([]byte(secret))
		seal := fmt.Sprintf("%s%x}", sealPrefix, sum[:3])
		seals, unseals = append(seals, inJSON, seal), append(unseals, seal, inJSON)
		// The first release stored the variable's name.
		if name := secrets[secret]; strings.HasPrefix(name, "${") {
			unseals = append(unseals, name, inJSON)
		}
	}
	return sealedCache{cache, strings.NewReplacer(seals...), strings.NewReplacer(unseals...), mask}
}

// Get has no value for an answer that held a secret which this run does not have.
func (c sealedCache) Get(ctx context.Context, keys [][32]byte) ([][]byte, error) {
	values, err := c.Cache.Get(ctx, keys)
	for i, value := range values {
		if !bytes.Contains(value, []byte("${")) {
			continue
		}
		if values[i] = []byte(c.unseal.Replace(string(value))); bytes.Contains(values[i], []byte(sealPrefix)) {
			values[i] = nil
		}
	}
	return values, err
}

// Put leaves out an answer that could not be given back as it is, such as one with a secret in base64.
func (c sealedCache) Put(ctx context.Context, keys [][32]byte, values [][]byte) error {
	var kept [][32]byte
	var sealed [][]byte
	for i, value := range values {
		text := c.seal.Replace(string(value))
		if c.unseal.Replace(text) == string(value) && !c.holdsSecret(text) {
			kept, sealed = append(kept, keys[i]), append(sealed, []byte(text))
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return c.Cache.Put(ctx, kept, sealed)
}

// holdsSecret also looks behind JSON's escape for the ampersand that starts an HTML entity.
func (c sealedCache) holdsSecret(text string) bool {
	text = strings.ReplaceAll(text, `\u0026`, "&")
	return c.mask(text) != text
}
