"""Applies a suite's rules to one record at a time."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._checker import Checker, as_record
from ._decision import Decision, decision_from, refusal
from ._errors import JostleError
from ._stream import StreamFilter

if TYPE_CHECKING:
    from typing import Self


class Rules:
    """A policy, or a part of one. Threads and forked processes may share it."""

    def __init__(self, checker: Checker, part: str) -> None:
        self._checker, self._part = checker, part
        described = checker.describe()[part]
        self.tests: list[str] = described["tests"] or []
        """The tests that are applied."""
        self.holding: list[str] = described["holding"] or []
        """The tests that make a stream hold the whole reply."""

    def check(self, record: Mapping[str, Any]) -> Decision:
        """Decide on a record as `jostle check` does. What goes wrong blocks the record."""
        try:
            return decision_from(
                self._checker.call("check", self._part, as_record(record))
            )
        except JostleError as error:
            return refusal(error)

    async def acheck(self, record: Mapping[str, Any]) -> Decision:
        """`check` for asyncio. The event loop runs on meanwhile."""
        from asyncio import to_thread  # It is slow to import.

        return await to_thread(self.check, record)

    def stream(self, record: Mapping[str, Any] | None = None) -> StreamFilter:
        """Start on an output. The record has the columns that are known before the reply."""
        return StreamFilter(self._checker, self._part, {} if record is None else record)

    def mask(self, text: str) -> str:
        """Hide what the policy's `has_pii` and `has_secret` look for, or raise JostleError."""
        masked: str = self._checker.call("mask", self._part, text)["text"]
        return masked


class Policy(Rules):
    """Loads a policy with its plugins and runs its examples, or raises SuiteError with every mistake.

    `reply_columns` names columns of your own that are known only when a streamed reply has ended.
    `max_bytes` bounds a record or a stream, by default at 16 MiB.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        reply_columns: Iterable[str] = (),
        max_bytes: int | None = None,
    ) -> None:
        if isinstance(reply_columns, str):
            raise TypeError(f"reply_columns must be a list, as in [{reply_columns!r}]")
        flags = [f"--reply-column={column}" for column in reply_columns]
        if max_bytes is not None:
            if max_bytes < 1:
                raise ValueError("max_bytes must be at least 1")
            flags.append(f"--max-bytes={max_bytes:d}")
        checker = Checker(["check", "--calls", *flags, os.path.abspath(path)])
        super().__init__(checker, "whole")
        self.skipped: dict[str, str] = {
            s["test"]: s["reason"] for s in checker.describe()["skipped"] or []
        }
        """The tests that cannot apply to one record, each with the reason."""
        self.for_input = Rules(checker, "input")
        """The rules that read nothing of the reply, to apply before a model is asked."""
        self.for_reply = Rules(checker, "reply")
        """The rules that `for_input` leaves out."""
        self.for_side_text = Rules(checker, "side")
        """Just the matches that are forbidden in the output, for reasoning or a tool's arguments."""

    def close(self) -> None:
        """End the child process now. Later records are blocked."""
        self._checker.close()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
