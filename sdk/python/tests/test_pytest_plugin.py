import pytest

SUITE = """task = "classification"
[data]
path = "rows.csv"
[[test]]
name = "right"
[[test]]
name = "noise"
perturb = "uppercase"
prob = [0.99, 1]
[[test]]
name = "later"
skip = "not yet"
[[test]]
name = "soft"
assert = "false"
severity = "warning"
"""
MARKED = """
import pytest

@pytest.fixture(params=[str, str.lower], ids=["strict", "lenient"])
def model(request):
    return lambda texts: ["positive" if "good" in request.param(text) else "negative" for text in texts]

@pytest.mark.jostle("jostle.toml")
def test_reviews(model):
    print("one run", file=open("runs", "a"))
    return {"model": model}
"""


@pytest.fixture
def project(
    pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch
) -> pytest.Pytester:
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_PLUGINS", "jostle.pytest_plugin")
    monkeypatch.chdir(pytester.path)
    pytester.makefile(".csv", rows="text,label\ngood,positive\nbad,negative\n")
    pytester.makefile(".toml", jostle=SUITE)
    return pytester


def test_a_marked_function_runs_once_for_each_model(project: pytest.Pytester) -> None:
    project.makepyfile(MARKED)
    result = project.runpytest("-v")
    result.assert_outcomes(passed=4, failed=2, skipped=2, xfailed=2)
    result.stdout.fnmatch_lines(
        ["*test_reviews[[]strict-noise@1[]] FAILED*", "*FAIL  noise@1*", "*+ *GOOD*"]
    )
    assert (project.path / "runs").read_text().count("one run") == 2


def test_every_mark_runs_its_suite(project: pytest.Pytester) -> None:
    project.makepyfile("""
        import pytest

        def mark(holds):
            suite = {"data": {"output": "text"}, "test": [{"name": "t", "assert": holds}]}
            return pytest.mark.jostle(suite, data="rows.csv")

        pytestmark = mark("false")

        @mark("false")
        class TestAll:
            @mark("false")
            @mark("true")
            def test_all(self):
                pass
    """)
    result = project.runpytest("-v")
    result.assert_outcomes(passed=1, failed=3)
    result.stdout.fnmatch_lines(["*test_all[[]suite?-t[]] PASSED*"])


@pytest.mark.parametrize("on_function", ["", "@mark"])
def test_a_mark_on_a_parameter_is_refused(
    project: pytest.Pytester, on_function: str
) -> None:
    project.makepyfile(f"""
        import pytest

        mark = pytest.mark.jostle("jostle.toml")

        {on_function}
        @pytest.mark.parametrize("n", [pytest.param(1, marks=mark)])
        def test_one(n):
            pass
    """)
    result = project.runpytest()
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*not on a parameter*"])


def test_only_the_selected_tests_run(project: pytest.Pytester) -> None:
    project.makepyfile(
        MARKED.replace("request.param(text)", "(text.islower() or 1 / 0) * text")
    )
    project.runpytest("-k", "right").assert_outcomes(passed=2, deselected=8)
    result = project.runpytest("-k", "strict")
    result.assert_outcomes(failed=5, deselected=5)
    result.stdout.fnmatch_lines(["*ZeroDivisionError*"])


def test_a_suite_file_is_collected_only_when_asked(project: pytest.Pytester) -> None:
    project.makefile(".toml", jostle=SUITE + '[model]\ntype = "vader"')
    project.runpytest().assert_outcomes()
    project.runpytest("jostle.toml").assert_outcomes(passed=3, skipped=1, xfailed=1)
    project.runpytest("jostle.toml::right").assert_outcomes(passed=1)
    project.runpytest("-o", "jostle_files=jostle*.toml").assert_outcomes(
        passed=3, skipped=1, xfailed=1
    )


def test_a_wrong_suite_fails_the_collection(project: pytest.Pytester) -> None:
    project.makefile(".toml", jostle=SUITE.replace("uppercase", "upprcase"))
    project.makepyfile(MARKED)
    for arguments in ([], ["jostle.toml"]):
        result = project.runpytest(*arguments)
        result.assert_outcomes(errors=1)
        result.stdout.fnmatch_lines(
            ['*jostle.toml:8: unknown perturbation "upprcase"*']
        )


def test_a_policy_with_functions_is_marked_too(project: pytest.Pytester) -> None:
    project.makepyfile("""
        import pytest

        suite = {"data": {"output": "reply"}, "test": [{"name": "brief", "assert": "short(output)"}]}

        class TestReplies:
            @pytest.mark.jostle(suite, checks={"short": lambda text: len(text) < 3})
            @pytest.mark.parametrize("reply", ["ok", "too long"])
            def test_replies(self, reply):
                return {"data": [{"reply": reply}]}
    """)
    project.runpytest().assert_outcomes(passed=1, failed=1)
