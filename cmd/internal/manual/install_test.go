//go:build integration

package manual

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

// firstSteps is what a new user does, with no checkout and no network.
const firstSteps = `
export GOPROXY=off GOFLAGS="$GOFLAGS -buildvcs=false" JOSTLE_CACHE_DIR="$PWD/cache"
"$BINARY" --version
"$BINARY" init && "$BINARY" run
"$BINARY" plugin new mine --kind perturbation --lang go
"$BINARY" plugin build mine -o mine.wasm
"$BINARY" plugin test mine.wasm`

// scriptSteps writes a plugin with a CommonJS and an ES library, and builds and runs it with nothing on PATH.
const scriptSteps = `
"$BINARY" plugin new plural --lang ts
(cd plural && npm install --silent --prefer-offline --no-audit --ignore-scripts pluralize@8.0.0 change-case@5.4.4)
cat > plural/main.ts <<'END'
import { constantCase } from "change-case";
import pluralize from "pluralize";
import { perturbation, plugin } from "./jostle-kit/index.ts";
const stretch = perturbation({ propose: (_, out) => out.replaceEach(/(?<=\b[Tt]he )\p{L}+/u, (noun) => constantCase(pluralize(noun))) });
export default plugin({ perturbations: { stretch } });
END
unset JOSTLE_QUICKJS_DIR; PATH=
"$BINARY" plugin build plural -o plural.wasm
"$BINARY" run plural
echo '😀 the mouse' | "$BINARY" perturb plural.stretch --plugin plural.wasm`

func TestAReleaseArchiveWorksOutsideTheCheckout(t *testing.T) {
	dist, target := t.TempDir(), runtime.GOOS+"/"+runtime.GOARCH
	mustShell(t, "../../..", `go run ./cmd/internal/release -version v9.8.7 -out "$DIST" `+target, "DIST="+dist)
	output := mustShell(t, dist, `sha256sum -c checksums.txt && tar -xzf jostle_v9.8.7_*.tar.gz && cd jostle_v9.8.7_*/
grep -q tetratelabs/wazero THIRD_PARTY_NOTICES && grep -q Bellard THIRD_PARTY_NOTICES && grep -q WordNet NOTICE && ! ldd jostle
BINARY="$PWD/jostle"; mkdir ../home; cd ../home`+firstSteps+scriptSteps)
	if !strings.Contains(output, "😀 the MICE") {
		t.Errorf("the libraries did not change the text:\n%s", output)
	}
	if !strings.Contains(output, "jostle v9.8.7") {
		t.Errorf("the binary does not know its version:\n%s", output)
	}
	t.Run("wheel", func(t *testing.T) {
		mustShell(t, t.TempDir(), newEnvironment+`
install --find-links "$DIST" jostle==9.8.7
grep -q Bellard "$site"/jostle-9.8.7.dist-info/*/THIRD_PARTY_NOTICES
(source env/bin/activate && jostle --version | grep -x 'jostle v9.8.7')`+pythonSteps+`
env/bin/jostle plugin new shout --lang ts
JOSTLE_QUICKJS_DIR= PATH= env/bin/jostle plugin build shout -o shout.wasm
install --target vendored --find-links "$DIST" jostle
PYTHONPATH=vendored python3 -S -c 'import jostle; assert jostle.Policy("policy.toml").check({"output": "Hello"})'
env/bin/python -m pip uninstall --quiet --yes jostle
test -z "$(find env -name 'jostle*')"`, "DIST="+dist)
	})
}

// commitCheckout returns a repository of the checkout as it is now.
func commitCheckout(t *testing.T) string {
	checkout := copyCheckout(t)
	mustShell(t, checkout, `git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm all`)
	return checkout
}

func TestGoInstallFromAGitURL(t *testing.T) {
	checkout, home := commitCheckout(t), t.TempDir()
	// Git is pointed at the copy, and the dependencies come from the module cache that this test was built from.
	mustShell(t, home, `module=github.com/jostle/jostle
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$COPY.insteadOf" GIT_CONFIG_VALUE_0="https://$module" GIT_ALLOW_PROTOCOL=file
export GONOPROXY=$module GONOSUMDB=* GOBIN="$PWD/bin" CGO_ENABLED=0
go install -trimpath "$module/cmd/jostle@$(git -C "$COPY" rev-parse HEAD)"
BINARY="$PWD/bin/jostle"; mkdir work; cd work`+firstSteps, "COPY="+checkout, "HOME="+os.Getenv("HOME"))
}
