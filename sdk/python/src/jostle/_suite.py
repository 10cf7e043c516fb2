"""Says which suite is meant, in the words of the command line."""

import json
import os
from collections.abc import Mapping
from typing import Any

from ._errors import SuiteError
from ._functions import Functions
from ._json import dumps, plain

Suite = str | os.PathLike[str] | Mapping[str, Any]


def job_of(
    suite: Suite, settings: Mapping[str, Any], functions: Functions
) -> dict[str, Any]:
    """Return the program's job. A function that a dict suite holds is added to the perturbations."""
    job: dict[str, Any] = {
        "set": [setting(key, value) for key, value in settings.items()]
    }
    if not isinstance(suite, Mapping):
        return job | {"suite": os.fspath(suite)}

    def written(value: Any) -> Any:
        return functions.add_perturbation(value) if callable(value) else plain(value)

    return job | {"suite": "suite", "text": json.dumps(suite, default=written)}


def setting(key: str, value: object) -> str:
    """Return the argument of --set."""
    return f"{key}={_toml(json.loads(dumps(value)), key)}"


def _toml(value: object, key: str) -> str:
    if value is None:
        raise SuiteError(f"set: {key} cannot be None")
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(
                f"{_toml(name, key)} = {_toml(item, key)}"
                for name, item in value.items()
            )
            + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(_toml(item, key) for item in value) + "]"
    # TOML has no surrogate pairs, and no bare DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
