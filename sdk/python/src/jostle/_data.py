"""Turns the kinds of data into rows."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ._errors import SuiteError
from ._json import dumps, is_a

Row = Mapping[str, Any]


def paths_of(data: object) -> list[str] | None:
    """Return the files or addresses that data names, or None if it holds the rows. A list of str is of texts."""
    if isinstance(data, str | os.PathLike):
        return [os.fspath(data)]
    if (
        isinstance(data, list | tuple)
        and data
        and all(isinstance(item, os.PathLike) for item in data)
    ):
        return [os.fspath(item) for item in data]
    if isinstance(data, list | tuple) and data and all(map(_names_a_file, data)):
        raise SuiteError(
            "a list of str is of texts, and these name files: pass each as a Path"
        )
    return None


def _names_a_file(item: object) -> bool:
    return isinstance(item, str) and "." in item and os.path.isfile(item)


def rows_of(data: Any) -> Iterator[Row]:
    """Yield the rows of a frame, a data set, or any iterable of dicts or texts."""
    if is_a(data, "pandas", "DataFrame"):
        return _pandas_rows(data)
    if is_a(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_a(data, "polars", "DataFrame"):
        return (row for row in data.iter_rows(named=True))
    if is_a(data, "datasets", "DatasetDict") or is_a(
        data, "datasets", "IterableDatasetDict"
    ):
        raise SuiteError(
            f"data has the splits {', '.join(map(str, data))}: pass one, as in data['test']"
        )
    if is_data_set(data):
        return _data_set_rows(data)
    if isinstance(data, Mapping | str | bytes) or not isinstance(data, Iterable):
        raise SuiteError(
            f"data is of type {type(data).__name__}: pass a list of dicts or texts, a frame or a data set"
        )
    return (_row(number, item) for number, item in enumerate(data, 1))


def _row(number: int, item: object) -> Row:
    if isinstance(item, str):
        return {"text": item}
    if isinstance(item, Mapping):
        return item
    raise SuiteError(
        f"row {number} of data is of type {type(item).__name__}, not a dict or a text"
    )


def _pandas_rows(frame: Any) -> Iterator[Row]:
    names = [str(name) for name in frame.columns]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise SuiteError(f"data has two columns named {repeated[0]!r}")
    columns = [column.tolist() for _, column in frame.items()]
    return (
        dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)
    )


def is_data_set(data: object) -> bool:
    return is_a(data, "datasets", "Dataset") or is_a(
        data, "datasets", "IterableDataset"
    )


def _data_set_rows(data: Any) -> Iterator[Row]:
    classes = _classes(data)
    for batch in data.with_format(None).iter(batch_size=1000):
        for column, names in classes.items():
            batch[column] = _named(batch[column], names)
        yield from (
            dict(zip(batch, cells, strict=True))
            for cells in zip(*batch.values(), strict=True)
        )


def _classes(data: Any) -> dict[str, list[str]]:
    """Return the names of each column of ClassLabel, or of lists of it."""
    features = {
        column: getattr(feature, "feature", feature)
        for column, feature in (data.features or {}).items()
    }
    return {
        column: feature.names
        for column, feature in features.items()
        if is_a(feature, "datasets", "ClassLabel")
    }


def _named(value: Any, names: list[str]) -> Any:
    if isinstance(value, list):
        return [_named(item, names) for item in value]
    return None if value is None or value < 0 else names[value]  # A hidden label is -1.


def class_names(data: object) -> list[str]:
    """Return the names that a data set gives its labels' numbers, if it is plain which column has the labels."""
    classes = _classes(data) if is_data_set(data) else {}
    if len(classes) == 1:
        return next(iter(classes.values()))
    return classes.get("label", [])


def write_rows(rows: Iterable[Row], path: Path) -> int:
    """Write JSON Lines, and return their number."""
    count = 0
    with path.open("w", encoding="ascii", newline="\n") as file:
        for count, row in enumerate(rows, 1):
            try:
                file.write(dumps(row) + "\n")
            except TypeError as error:
                raise SuiteError(
                    f"row {count} of data, column {_unwritable(row)!r}: {error}; leave it out"
                ) from None
    return count


def _unwritable(row: Row) -> str | None:
    for column, value in row.items():
        try:
            dumps({column: value})
        except TypeError:
            return column
    return None
