"""Gives a model's labels the type and spelling of the data's, so that == holds where jostle's agreement does."""

import functools
import re
from collections.abc import Iterable
from typing import Any

_SCALARS = (str, int, float)


class Labels:
    def __init__(self, expected: Iterable[Any]) -> None:
        self._by_key: dict[str, Any] = {}
        flat = (
            label
            for value in expected
            for label in (value if isinstance(value, list) else [value])
        )
        for label in dict.fromkeys(
            label for label in flat if isinstance(label, _SCALARS)
        ):
            self._by_key.setdefault(_key(label), label)
        self._types = {type(label) for label in self._by_key.values()}
        self._one = functools.lru_cache(maxsize=None, typed=True)(self._look_up)

    def retype(self, case: dict[str, Any]) -> None:
        for side in (case, case.get("original", {}), case.get("minimal", {})):
            for field in ("output", "expected"):
                if field in side:
                    side[field] = self._as_in_data(side[field])
            if "scores" in side:
                side["scores"] = {
                    self._one(label): score for label, score in side["scores"].items()
                }

    def _as_in_data(self, label: Any) -> Any:
        if isinstance(label, list):
            return [self._as_in_data(item) for item in label]
        return self._one(label) if isinstance(label, _SCALARS) else label

    def _look_up(self, label: str | float) -> Any:
        key = _key(label)
        if key in self._by_key:
            return self._by_key[key]
        # No row has this label.
        if self._types == {bool} and key in ("0", "1"):
            return key == "1"
        if self._types in ({int}, {float}) and key.removeprefix("-").isdecimal():
            return int(key)
        return str(label) if self._types == {str} else label


def _key(label: object) -> str:
    text = str(label).strip().casefold().removesuffix(".")
    text = re.sub(r"^(-?\d+)\.0+$", r"\1", text)
    return {"true": "1", "false": "0"}.get(text, text)
