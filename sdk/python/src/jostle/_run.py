"""Runs a suite."""

import itertools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _data, _models, _session
from ._errors import SuiteError
from ._frame import FittedFrame
from ._functions import Functions, Named
from ._json import as_list
from ._progress import Progress
from ._result import Result
from ._suite import Suite, job_of


def run(
    suite: Suite,
    *,
    data: Any = None,
    model: Any = None,
    perturbations: Named = (),
    checks: Named = (),
    label_names: Iterable[Any] | None = None,
    set: Mapping[str, Any] | None = None,
    only: str | Iterable[str] = (),
    seed: int | None = None,
    limit: int | None = None,
    shrink: int = 20,
    all_cases: bool = True,
    strict: bool = False,
    early_stop: bool = False,
    max_calls: int | None = None,
    cache: bool = True,
    resume: bool = False,
    out: str | os.PathLike[str] | None = None,
    baseline: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Result:
    """Run a suite, and return its result whatever the verdict.

    Args:
        suite: A path, or a dict in the shape of the suite file.
        data: A path, a list of dicts or texts, a pandas or polars frame, or a Hugging Face data set.
        model: A function from a list of inputs to a list of answers, a scikit-learn estimator or a transformers
            pipeline. It is called on this thread, and its answers are never cached.
        perturbations: Functions from a text to a new text, or to a list of (start, end, text) to choose among.
        checks: Functions for expressions to call.
        label_names: The label for each class number that the model gives, such as an encoder's classes_.
        set: Keys of the suite to change, such as {"model.batch_size": 64}.
        cache: Whether the suite's own models use the cache.

    The others are the flags of `jostle run`.

    Raises:
        SuiteError: The suite or the data is wrong.
        JostleError: The run could not finish. An exception in the model or a function is raised as it is.
    """
    if any(bound is not None and bound < 1 for bound in (limit, max_calls)):
        raise SuiteError("limit and max_calls must be at least 1")
    if not isinstance(baseline, str | os.PathLike | None):
        raise SuiteError("baseline must be the folder that an earlier run had as out=")
    functions = Functions(perturbations, checks)
    job = job_of(suite, set or {}, functions)
    job["only"] = [only] if isinstance(only, str) else list(only)
    job.update(
        seed=seed,
        limit=limit,
        shrink=shrink,
        all_cases=all_cases,
        no_cache=not cache,
        resume=resume,
    )
    request: dict[str, Any] = {
        "Action": "run",
        "Job": job,
        "Functions": bool(functions),
    }
    answerers: dict[str, _session.Answerer] = {"functions": functions.answer}
    frame = None
    if model is not None:
        names = _data.class_names(data) if label_names is None else as_list(label_names)
        adapted = _models.adapt(model, names, data)
        frame = adapted.frame
        request["Model"], answerers["model"] = adapted.describe(), adapted.answer
    with _session.start() as session:
        rows = _place_data(data, limit, job, session.rows, frame)
        request["Run"] = {
            "Out": out,
            "Baseline": baseline,
            "Strict": strict,
            "EarlyStop": early_stop,
            "MaxCalls": max_calls,
        }
        outcome = session.serve(request, answerers, Progress(shown=progress, rows=rows))
        files = _read_files(session.record, out)
        return Result(
            files, session.output.read_text("utf-8"), outcome.tests or [], session.rows
        )


def _read_files(record: Path, out: str | os.PathLike[str] | None) -> dict[str, bytes]:
    """Without `out` there is no page yet, so all that it will be made from is kept."""
    if out is not None:
        names = ("report.json", "cases.jsonl", "report.html")
        return {name: Path(out, name).read_bytes() for name in names}
    files = (path for path in record.rglob("*") if path.is_file())
    return {path.relative_to(record).as_posix(): path.read_bytes() for path in files}


def _place_data(
    data: Any,
    limit: int | None,
    job: dict[str, Any],
    file: Path,
    frame: FittedFrame | None,
) -> int:
    """Tell the job where its data is, and return the number of rows if that is known."""
    if data is None:
        return 0
    if (paths := _data.paths_of(data)) is not None:
        job["data"] = paths
        return 0
    job["data"] = ["-"]
    job["set"] += [
        "data.format=jsonl",
        "data.encoding=utf-8",
        "data.columns=[]",
    ]  # The suite's are about its file.
    rows = itertools.islice(_data.rows_of(data), limit)
    count = _data.write_rows(frame.placed(rows) if frame else rows, file)
    if count == 0:
        raise SuiteError("data has no rows")
    return count


def names_of_tests(
    suite: Suite,
    *,
    perturbations: Named = (),
    checks: Named = (),
    set: Mapping[str, Any] | None = None,
) -> list[str]:
    """Check a suite without its data or its model, and return the names that its results will have."""
    functions = Functions(perturbations, checks)
    job = job_of(suite, set or {}, functions) | {"no_cache": True}
    with _session.start() as session:
        request = {"Action": "names", "Job": job, "Functions": bool(functions)}
        return (
            session.serve(
                request, {"functions": functions.answer}, Progress(shown=False)
            ).tests
            or []
        )
