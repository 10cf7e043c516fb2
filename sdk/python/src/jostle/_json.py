"""Writes the values of NumPy, pandas and the standard library as JSON."""

import contextlib
import dataclasses
import datetime
import decimal
import enum
import gc
import json
import os
import sys
import uuid
from collections.abc import Iterator, Mapping
from typing import Any


def plain(value: Any) -> Any:
    """Return what JSON can hold in place of a value that it cannot."""
    if is_a(value, "pandas.api.typing", "NAType") or is_a(
        value, "pandas.api.typing", "NaTType"
    ):
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, decimal.Decimal):
        return float(value)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, os.PathLike | uuid.UUID):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    if is_a(value, "pydantic", "BaseModel"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(f"JSON cannot hold a value of type {type(value).__name__}")


def as_list(values: Any) -> list[Any]:
    """Return an array, sparse or not, or any iterable as a list of Python's own values."""
    if hasattr(values, "toarray"):
        values = values.toarray()
    return list(values.tolist() if hasattr(values, "tolist") else values)


def is_a(value: object, module: str, name: str) -> bool:
    """Test for a class without importing its module, which any instance has done."""
    kind = getattr(sys.modules.get(module), name, None)
    return kind is not None and isinstance(value, kind)


# Data may have NaN, which jostle reads as null. A reply may not.
dumps = json.JSONEncoder(default=plain, separators=(",", ":")).encode
dumps_finite = json.JSONEncoder(
    default=plain, separators=(",", ":"), allow_nan=False
).encode


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """Pause the search for cycles, which JSON has none of, and which would take as long as building it."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def loads_lines(text: bytes) -> list[Any]:
    """Read JSON Lines in one call, which is faster and lets the rows share their keys. NaN is read as None."""
    listed = b"[" + text.strip().replace(b"\n", b",") + b"]"
    with without_collecting():
        return list(json.loads(listed, parse_constant=lambda _: None))
