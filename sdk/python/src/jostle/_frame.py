"""Gives an estimator that was fitted on a frame those columns, as the caller's data has them."""

import contextlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib import import_module
from typing import Any

from ._data import Row, paths_of
from ._errors import SuiteError
from ._json import dumps, is_a

# JSON loses types and infinities, so each row carries the place of its values in this column.
_PLACE = "_jostle_place"


class FittedFrame:
    def __init__(self, columns: list[str], data: Any) -> None:
        self._columns, self._data = columns, data
        self._has_rows = data is not None and paths_of(data) is None
        self._rows: list[Row] = []

    def wanted(self) -> list[str]:
        """Return the columns that a request must have."""
        return [*self._columns, _PLACE] if self._has_rows else self._columns

    def placed(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Equal rows get one place, so that they are still asked once and count as duplicates."""
        places: dict[str, int] = {}
        for place, row in enumerate(rows):
            own = {name: row[name] for name in self._columns if name in row}
            self._rows.append(own)
            # The writer of the rows names a value that JSON cannot hold.
            with contextlib.suppress(TypeError):
                place = places.setdefault(dumps(own), place)
            yield {**row, _PLACE: place}

    @cached_property
    def _whole(self) -> Any:
        if is_a(self._data, "pandas", "DataFrame"):
            return self._data
        return import_module("pandas").DataFrame(self._rows)

    def of(self, inputs: list[str], requests: list[dict[str, Any]]) -> Any:
        if unknown := [name for name in inputs if name not in self._columns]:
            raise SuiteError(
                f"the estimator was fitted on the columns {', '.join(self._columns)}, so it would never see a "
                f"change to {unknown[0]!r}: name one of them as input under [data]"
            )
        rows = []
        for request in requests:
            texts = request["input"] if len(inputs) > 1 else [request["input"]]
            rows.append(request["row"] | dict(zip(inputs, texts, strict=True)))
        frame = import_module("pandas").DataFrame(rows, columns=self._columns)
        if self._has_rows:
            own = self._whole.iloc[[row[_PLACE] for row in rows]].reset_index(drop=True)
            for name in self._columns:
                if name in own and name not in inputs:
                    frame[name] = own[name]
        return frame
