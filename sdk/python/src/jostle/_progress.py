"""Shows how far a long run has come: a bar in a notebook or a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Mapping
from typing import Any

_SECONDS_BEFORE_BAR = 1
_SECONDS_BETWEEN_BARS = 0.1
_SECONDS_BETWEEN_LINES = 10
_BAR_WIDTH = 24


class Progress:
    def __init__(self, *, shown: bool, rows: int = 0) -> None:
        self._shown, self._rows = shown, rows
        self._in_notebook = in_notebook()
        self._redraws = self._in_notebook or bool(sys.stderr and sys.stderr.isatty())
        self._start = time.monotonic()
        self._due = self._start + (
            _SECONDS_BEFORE_BAR if self._redraws else _SECONDS_BETWEEN_LINES
        )
        self._display: Any = None
        self._width = 0

    def note(self, line: str) -> None:
        self._erase()
        print(line, file=sys.stderr)

    def show(self, done: Mapping[str, float]) -> None:
        now = time.monotonic()
        if not self._shown or now < self._due:
            return
        self._due = now + (
            _SECONDS_BETWEEN_BARS if self._redraws else _SECONDS_BETWEEN_LINES
        )
        rows = done.get("Rows", 0)
        fraction = min(rows / self._rows if self._rows else done.get("Fraction", 0), 1)
        line = f"{rows} rows, {done.get('Calls', 0)} calls, {now - self._start:.0f}s"
        if fraction:
            line = f"{fraction:4.0%}  {line}"
        if self._in_notebook:
            value = f' value="{fraction:.3f}"' if fraction else ""
            self._draw(
                {
                    "text/html": f"<progress{value}></progress> {line}",
                    "text/plain": line,
                }
            )
        elif self._redraws:
            line = (
                ("█" * int(fraction * _BAR_WIDTH)).ljust(_BAR_WIDTH, "░") + " " + line
            )
            self._width = max(self._width, len(line))
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr)

    def close(self) -> None:
        self._erase()
        if self._display is not None:
            self._draw({"text/html": "", "text/plain": ""})

    def _draw(self, bundle: dict[str, str]) -> None:
        if self._display is None:
            self._display = sys.modules["IPython.display"].display(
                bundle, raw=True, display_id=True
            )
        else:
            self._display.update(bundle, raw=True)

    def _erase(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
            self._width = 0


def in_notebook() -> bool:
    return "IPython.display" in sys.modules and hasattr(
        sys.modules["IPython"].get_ipython(), "kernel"
    )
