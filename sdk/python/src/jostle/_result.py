"""What a run found."""

import functools
import html
import json
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from . import _session
from ._json import loads_lines, without_collecting
from ._labels import Labels
from ._progress import Progress

_TASKS_OF_LABELS = ("classification", "multi-label")
_FIRST_COLUMNS = (
    "test",
    "row",
    "variant",
    "verdict",
    "original_input",
    "input",
    "original_output",
    "output",
    "expected",
)


class Result:
    """A finished run. `str` gives the report that the command prints, and a notebook shows report.html."""

    def __init__(
        self, files: dict[str, bytes], text: str, texts_of_tests: list[str], rows: Path
    ) -> None:
        self.report: dict[str, Any] = json.loads(files["report.json"])
        """All of report.json."""
        self.verdict: Literal["pass", "fail", "error"] = self.report["verdict"]
        self.metrics: dict[str, float] = self.report["metrics"]
        """The task's metrics, on the rows as they are."""
        self.tests: list[dict[str, Any]] = self.report["tests"]
        self._files = files
        self._expected = _label_sets(self.report, rows)
        self._text = text
        self._texts = {
            test["name"]: text
            for test, text in zip(self.tests, texts_of_tests, strict=True)
        }

    @functools.cached_property
    @without_collecting()
    def cases(self) -> list[dict[str, Any]]:
        """The lines of cases.jsonl, in which labels have the data's type."""
        cases = loads_lines(self._files["cases.jsonl"])
        if self.report["task"] in _TASKS_OF_LABELS:
            labels = Labels(self._expected or (case.get("expected") for case in cases))
            for case in cases:
                labels.retype(case)
        return cases

    @without_collecting()
    def to_pandas(self, table: Literal["cases", "tests"] = "cases") -> Any:
        """Return a DataFrame of the cases or the tests. A case's original has columns such as original_output."""
        pandas = import_module("pandas")
        if table == "tests":
            return pandas.DataFrame([_flat_test(test) for test in self.tests])
        if table != "cases":
            raise ValueError(f"table is {table!r}, not 'cases' or 'tests'")
        frame = pandas.DataFrame([_flat_case(case) for case in self.cases])
        return frame.reindex(
            columns=list(dict.fromkeys([*_FIRST_COLUMNS, *frame.columns]))
        )

    def to_html(self) -> str:
        """Return report.html."""
        if "report.html" not in self._files:
            self._files["report.html"] = _page(self._files)
        return self._files["report.html"].decode()

    def assert_passed(self, test: str | None = None) -> None:
        """Raise an AssertionError with the report, unless the run passed, or the one test of this name."""
        __tracebackhide__ = True
        if test is None:
            verdict, text = self.verdict, self._text
        elif test in self._texts:
            verdict, text = (
                next(t["verdict"] for t in self.tests if t["name"] == test),
                self._texts[test],
            )
        else:
            raise KeyError(
                f"no test is named {test!r}; the tests are: {', '.join(self._texts)}"
            )
        if verdict != "pass":
            raise AssertionError(f"the verdict is {verdict}\n\n{text}")

    def __bool__(self) -> bool:
        """Whether the run passed, so that `assert result` cannot pass by accident."""
        return self.verdict == "pass"

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<jostle.Result {self.verdict}: {len(self.tests)} tests on {self.report['rows']} rows>"

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and script apart from the notebook's.
        page = html.escape(self.to_html())
        return (
            f'<iframe title="jostle report" sandbox="allow-scripts allow-downloads" srcdoc="{page}" '
            'style="width: 100%; height: 720px; border: 0; resize: vertical"></iframe>'
        )


def _label_sets(report: dict[str, Any], rows: Path) -> list[Any]:
    """Return the data's own lists of labels, since the cases have them as text."""
    if report["task"] != "multi-label":
        return []
    assumed = {
        choice["role"]: choice["value"] for choice in report["data"].get("assumed", ())
    }
    column = report["data"].get("reading", {}).get("expected") or assumed.get(
        "expected"
    )
    cells = (row.get(column) for row in loads_lines(rows.read_bytes()))
    return [cell for cell in cells if isinstance(cell, list)]


def _page(files: dict[str, bytes]) -> bytes:
    with _session.start() as session:
        for name, content in files.items():
            (session.record / name).parent.mkdir(parents=True, exist_ok=True)
            (session.record / name).write_bytes(content)
        session.serve({"Action": "page"}, {}, Progress(shown=False))
        return session.output.read_bytes()


def _flat_case(case: dict[str, Any]) -> dict[str, Any]:
    flat = dict(case)
    for side in ("original", "minimal"):
        for field, value in flat.pop(side, {}).items():
            flat[f"{side}_{field}"] = value
    # A kept column has its own type, and so takes the place of its text under `by`.
    for column, value in (flat.pop("by", {}) | flat.pop("columns", {})).items():
        flat[f"row.{column}"] = value
    return flat


def _flat_test(test: dict[str, Any]) -> dict[str, Any]:
    low, high = test.get("interval", (None, None))
    scalars = {
        field: value
        for field, value in test.items()
        if not isinstance(value, list | dict)
    }
    interval = {"interval_low": low, "interval_high": high}
    return {**scalars, **interval, **test.get("metrics", {})}
