//go:build integration

package manual

import "testing"

// newEnvironment makes a virtual environment that borrows pip, hatchling, pandas and scikit-learn from the tools.
const newEnvironment = `
unset JOSTLE_BINARY PYTHONPATH
export JOSTLE_CACHE_DIR="$PWD/cache"
python3 -m venv --without-pip env
site=$(echo "$PWD"/env/lib/python*/site-packages)
python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))' > "$site/tools.pth"
install() { env/bin/python -m pip install --quiet --no-index --no-build-isolation --no-cache-dir "$@"; }`

// pythonSteps tests a pipeline on a frame, and applies a policy, without activating the environment.
const pythonSteps = `
cat > jostle.toml <<'END'
task = "classification"
test = [{ threshold = "accuracy > 0.9" }, { perturb = "uppercase" }, { perturb = "add_typo", count = 3, min_pass_rate = 0.1 }]
END
echo 'test = [{ operator = "not_contains", value = "secret" }]' > policy.toml
cat > first.py <<'END'
import pathlib, sys
import jostle, pandas
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

moods = {"superb": "good", "lovely": "good", "dreary": "bad", "awful": "bad"}
things = ["film", "plot", "cast", "score", "ending"]
frame = pandas.DataFrame([{"text": f"a {word} {thing}", "label": label} for word, label in moods.items() for thing in things])
model = make_pipeline(CountVectorizer(lowercase=False), MultinomialNB()).fit(frame.text, frame.label)
result = jostle.run("jostle.toml", data=frame, model=model)

assert pathlib.Path(jostle.__file__).is_relative_to(sys.prefix)
assert result.verdict == "fail" and result.metrics["accuracy"] == 1, result
assert [test["verdict"] for test in result.tests] == ["pass", "fail", "pass"], result.tests
policy = jostle.Policy("policy.toml")
assert policy.check({"output": "Hello"}) and not policy.check({"output": "a secret"})
END
PATH= env/bin/python first.py`

func TestPipInstallFromAGitURL(t *testing.T) {
	mustShell(t, t.TempDir(), newEnvironment+`
GOPROXY=off install "git+file://$COPY#subdirectory=sdk/python"
env/bin/jostle --version`+pythonSteps, "COPY="+commitCheckout(t))
}
