"""Augments data."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from . import _data, _session
from ._errors import SuiteError
from ._functions import Function, Functions
from ._json import is_a, loads_lines
from ._progress import Progress

Data = TypeVar("Data")

# A column that leads from each variant back to its row.
_SOURCE = "jostle:source"


def perturb(
    data: Data,
    perturbation: str | Function | Sequence[str | Function],
    *,
    prob: float | None = None,
    count: int = 1,
    seed: int = 0,
    max_edits: int | None = None,
    protect: str | Iterable[str] = (),
    params: Mapping[str, Any] | None = None,
    language: str | None = None,
    input: str | Iterable[str] = (),
    entities: str | None = None,
    changed: bool = False,
) -> Data:
    """Return the variants of a list of texts or dicts, or of a pandas or polars frame or Series, as the same kind.

    Each row gives up to `count` distinct variants or, if nothing changes it and `changed` is false, itself. Other
    columns keep their values and types, and pandas keeps each row's index. The perturbation is a name, a function or
    a chain of those. The other arguments are the flags of `jostle perturb`.
    """
    if count < 1 or (max_edits is not None and max_edits < 1):
        raise SuiteError("count and max_edits must be at least 1")
    if isinstance(data, str) or _data.is_data_set(data):
        raise SuiteError(
            "perturb takes a list or a frame: pass [text], or a data set's to_pandas()"
        )
    functions = Functions()
    steps = (
        [perturbation]
        if isinstance(perturbation, str) or callable(perturbation)
        else perturbation
    )
    settings = {
        "Names": [
            step if isinstance(step, str) else functions.add_perturbation(step)
            for step in steps
        ],
        "Params": params,
        "Prob": prob,
        "Count": count,
        "Seed": seed,
        "MaxEdits": max_edits,
        "Protect": _listed(protect),
        "Language": language,
        "Changed": changed,
        "Data": {"Format": "jsonl", "Input": _listed(input), "Expected": entities},
    }
    source: Any = data
    if is_a(data, "polars", "LazyFrame"):
        source = source.collect()
    elif (
        not _is_of_library(data)
        and isinstance(data, Iterable)
        and not isinstance(data, Mapping)
    ):
        source = list(data)
    rows = list(_data.rows_of(source))
    return cast(Data, _rebuilt(source, *_variants(rows, settings, functions)))


def _listed(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _is_of_library(data: object) -> bool:
    return any(
        is_a(data, library, kind)
        for library in ("pandas", "polars")
        for kind in ("DataFrame", "Series")
    )


def _variants(
    rows: list[_data.Row], settings: dict[str, Any], functions: Functions
) -> tuple[list[int], list[dict[str, Any]]]:
    """Return each variant's row, and its cells that differ from that row's."""
    if not rows:
        return [], []
    with _session.start() as session:
        _data.write_rows(
            ({**row, _SOURCE: i} for i, row in enumerate(rows)), session.rows
        )
        request = {
            "Action": "perturb",
            "Perturb": settings,
            "Functions": bool(functions),
        }
        session.serve(request, {"functions": functions.answer}, Progress(shown=False))
        sent, variants = (
            loads_lines(session.rows.read_bytes()),
            loads_lines(session.output.read_bytes()),
        )
    sources = [variant[_SOURCE] for variant in variants]
    return sources, [
        _changes(sent[i], variant) for i, variant in zip(sources, variants, strict=True)
    ]


def _changes(row: dict[str, Any], variant: dict[str, Any]) -> dict[str, Any]:
    return {column: value for column, value in variant.items() if value != row[column]}


def _rebuilt(data: Any, sources: list[int], changes: list[dict[str, Any]]) -> Any:
    if isinstance(data, list):
        return [
            _changed_item(data[i], cells)
            for i, cells in zip(sources, changes, strict=True)
        ]
    is_pandas = hasattr(data, "iloc")
    taken = data.iloc[sources].copy() if is_pandas else data[sources]
    if is_a(data, "pandas", "Series") or is_a(data, "polars", "Series"):
        return _changed_series(taken, "text", changes)
    touched = {column for cells in changes for column in cells}
    for column in taken.columns:
        if str(column) not in touched:
            continue
        series = _changed_series(taken[column], str(column), changes)
        if is_pandas:
            taken[column] = series.array
        else:
            taken = taken.with_columns(series)
    return taken


def _changed_item(item: Any, cells: dict[str, Any]) -> Any:
    if isinstance(item, str):
        return cells.get("text", item)
    return {column: cells.get(str(column), value) for column, value in item.items()}


def _changed_series(series: Any, column: str, changes: list[dict[str, Any]]) -> Any:
    values = [
        cells.get(column, value)
        for cells, value in zip(changes, series.to_list(), strict=True)
    ]
    if not hasattr(series, "iloc"):
        return type(series)(series.name, values)
    # A column of categories has none for a new text.
    dtype = None if series.dtype.name == "category" else series.dtype
    return type(series)(values, index=series.index, name=series.name, dtype=dtype)
