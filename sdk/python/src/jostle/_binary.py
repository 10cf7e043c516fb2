"""Finds the jostle program."""

import functools
import os
from pathlib import Path

_NAME = "jostle.exe" if os.name == "nt" else "jostle"


def binary() -> str:
    """Return JOSTLE_BINARY, or else the path of the program that was installed with this package.

    The PATH plays no part: it may hold another version, or none if the environment is not activated.
    """
    return os.environ.get("JOSTLE_BINARY") or _installed()


@functools.cache
def _installed() -> str:
    from importlib import metadata  # It is slow to import.

    # pip install --target moves the program here, and does not record that.
    places = [Path(__file__).parent.parent / "bin" / _NAME]
    for distribution in metadata.distributions(name="jostle"):
        places += [
            Path(file.locate())
            for file in distribution.files or ()
            if file.name == _NAME
        ]
    for place in places:
        if place.is_file():
            return os.path.abspath(place)
    raise FileNotFoundError(
        "the jostle program is missing: install the package with pip, or set JOSTLE_BINARY"
    )
