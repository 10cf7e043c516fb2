"""Makes each test of a suite a pytest item, all from one run."""

import copy
import inspect
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pytest

from ._errors import JostleError
from ._result import Result
from ._run import names_of_tests, run

_PARAMETER = "jostle_test"
# The arguments of run that decide which tests there are.
_SHAPING = ("perturbations", "checks", "set")


class _SharedRun:
    """Runs when its first item does, and gives the others the same result or the same exception."""

    def __init__(self, suite: Any, arguments: Mapping[str, Any]) -> None:
        self._suite, self._arguments = suite, arguments
        self.names = names_of_tests(
            suite, **{name: arguments[name] for name in _SHAPING if name in arguments}
        )
        self.selected: list[str] = []
        self._outcome: Result | Exception | None = None

    def anew(self) -> "_SharedRun":
        twin = copy.copy(self)
        twin.selected, twin._outcome = [], None
        return twin

    def judge(
        self, name: str, further_arguments: Callable[[], Mapping[str, Any] | None]
    ) -> None:
        __tracebackhide__ = True
        if self._outcome is None:
            try:
                self._outcome = self._run(further_arguments() or {})
            except Exception as error:  # noqa: BLE001 - every item raises it below
                self._outcome = error
        if isinstance(self._outcome, JostleError):
            pytest.fail(str(self._outcome), pytrace=False)
        if isinstance(self._outcome, Exception):
            raise self._outcome
        _report(self._outcome, name)

    def _run(self, further: Mapping[str, Any]) -> Result:
        only = self.selected if set(self.selected) != set(self.names) else []
        result = run(
            self._suite,
            **{"only": only, "progress": False, **self._arguments, **further},
        )
        if unseen := [
            test["name"] for test in result.tests if test["name"] not in self.names
        ]:
            raise JostleError(
                f"no item stands for the test {unseen[0]!r}: give set= to the mark"
            )
        return result


def _report(result: Result, name: str) -> None:
    __tracebackhide__ = True
    test = next((test for test in result.tests if test["name"] == name), None)
    if test is None:
        pytest.skip("the run left this test out")
    if test["verdict"] == "skip":
        pytest.skip(test.get("reason", ""))
    if test["verdict"] != "pass" and test["severity"] == "warning":
        pytest.xfail(test.get("reason", ""))
    try:
        result.assert_passed(name)
    except AssertionError as failure:
        raise pytest.fail.Exception(str(failure), pytrace=False) from None


class _SuiteFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            shared = _SharedRun(self.path, {})
        except JostleError as error:
            raise self.CollectError(str(error)) from None
        for name in shared.names:
            item = _SuiteTest.from_parent(self, name=name)
            item.stash[_RUN] = shared, name
            yield item


class _SuiteTest(pytest.Item):
    def runtest(self) -> None:
        shared, name = self.stash[_RUN]
        shared.judge(name, dict)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


_RUN = pytest.StashKey[tuple[_SharedRun, str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "jostle_files",
        "glob patterns of the suite files to collect",
        type="args",
        default=[],
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "jostle(suite, **arguments): one item for each test of a suite. The function returns further arguments of "
        "jostle.run, such as data and model.",
    )


def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> pytest.Collector | None:
    # A suite may call a paid service, so none is collected unasked.
    is_named = parent.session.isinitpath(file_path) and file_path.suffix == ".toml"
    if is_named or any(
        file_path.match(pattern) for pattern in parent.config.getini("jostle_files")
    ):
        return _SuiteFile.from_parent(parent, path=file_path)
    return None


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Every mark counts: the function's, its class's and its module's."""
    marks = list(metafunc.definition.iter_markers("jostle"))
    if not marks:
        return
    tests, ids = [], []
    for number, mark in enumerate(reversed(marks), 1):
        shared = _run_of(mark, metafunc.definition.path.parent)
        prefix = f"suite{number}-" if len(marks) > 1 else ""
        tests += [(shared, name) for name in shared.names]
        ids += [prefix + name for name in shared.names]
    if _PARAMETER not in metafunc.fixturenames:
        metafunc.fixturenames.append(_PARAMETER)
    metafunc.parametrize(_PARAMETER, tests, ids=ids)


def _run_of(mark: pytest.Mark, folder: Path) -> _SharedRun:
    if len(mark.args) != 1:
        pytest.fail(
            "the mark jostle takes the suite, and then arguments by name", pytrace=False
        )
    suite = mark.args[0]
    if not isinstance(suite, Mapping):
        suite = folder / suite
    try:
        return _SharedRun(suite, mark.kwargs)
    except JostleError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


def pytest_collection_finish(session: pytest.Session) -> None:
    """Give a function one run for each combination of its other parameters, of the tests that are still selected."""
    runs: dict[object, _SharedRun] = {}
    for item in session.items:
        if isinstance(item, pytest.Function) and item.get_closest_marker("jostle"):
            params = _params_of(item)
            shared, name = params.pop(_PARAMETER)
            key = shared, tuple(id(value) for value in params.values())
            item.stash[_RUN] = runs.setdefault(key, shared.anew()), name
        if _RUN in item.stash:
            shared, name = item.stash[_RUN]
            shared.selected.append(name)


def _params_of(item: pytest.Function) -> dict[str, Any]:
    """Refuse a mark that came too late to make items, since its suite would never run."""
    callspec = getattr(item, "callspec", None)
    if (
        callspec is None
        or _PARAMETER not in callspec.params
        or any(mark.name == "jostle" for mark in callspec.marks)
    ):
        raise pytest.UsageError(
            f"{item.nodeid}: the mark jostle goes on a function, a class or a module, "
            "and not on a parameter or in a unittest.TestCase"
        )
    return dict(callspec.params)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    __tracebackhide__ = True
    if _RUN not in pyfuncitem.stash:
        return None
    shared, name = pyfuncitem.stash[_RUN]
    wanted = inspect.signature(pyfuncitem.obj).parameters
    fixtures = {
        fixture: value
        for fixture, value in pyfuncitem.funcargs.items()
        if fixture in wanted
    }
    shared.judge(name, lambda: pyfuncitem.obj(**fixtures))
    return True
