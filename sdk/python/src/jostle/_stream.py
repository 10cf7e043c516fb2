"""Filters an output that arrives in chunks."""

import codecs
import itertools
import weakref
from collections.abc import (
    AsyncIterable,
    AsyncIterator,
    Callable,
    Iterable,
    Iterator,
    Mapping,
)
from typing import Any

from ._checker import Checker, as_record
from ._decision import BlockedError, Decision, decision_from, refusal
from ._errors import JostleError

# An id is never used twice, so a new child cannot take an old stream for one of its own.
_ids = itertools.count()


class StreamFilter:
    """However a reply is cut, releases no character of a forbidden match. It is for one thread at a time.

    What goes wrong blocks the reply.
    """

    def __init__(self, checker: Checker, part: str, record: Mapping[str, Any]) -> None:
        self.decision: Decision | None = None
        """It is set once the stream is over."""
        self._checker = checker
        self._id = f"{part}/{next(_ids)}"
        self._drop = weakref.finalize(self, checker.drop, self._id)
        self._utf8 = codecs.getincrementaldecoder("utf-8")()
        self._half_pair = ""
        try:
            checker.call("open", self._id, as_record(record))
        except JostleError as error:
            self._finish(refusal(error))

    def push(self, chunk: str | bytes | None) -> tuple[str, bool]:
        """Take text or UTF-8, cut anywhere. Return the text that may go out now, and whether to go on.

        After False the reply is blocked: send that text, and call `end` to learn why.
        None, which APIs give for a delta without text, adds nothing.
        """
        if self.decision is not None:
            return "", False
        if chunk is None:
            return "", True
        try:
            text = self._half_pair + self._decode(chunk)
            self._half_pair = text[-1] if "\ud800" <= text[-1:] <= "\udbff" else ""
            answer = self._checker.call(
                "push", self._id, text.removesuffix(self._half_pair)
            )
        except JostleError as error:
            self._finish(refusal(error))
            return "", False
        return answer["text"], answer["ok"]

    def end(self, reply: Mapping[str, Any] | None = None) -> tuple[str, Decision]:
        """Decide on the whole record, with the columns that came with the reply. Return the rest of the text.

        Do not call it for a reply that was cut short: what is held may be half of a match.
        """
        if self.decision is not None:
            return "", self.decision
        try:
            held = self._half_pair + self._decode("")
            text = self._checker.call("push", self._id, held)["text"] if held else ""
            answer = self._checker.call(
                "end", self._id, as_record({} if reply is None else reply)
            )
        except JostleError as error:
            return "", self._finish(refusal(error))
        return text + answer["text"], self._finish(decision_from(answer["decision"]))

    def close(self) -> None:
        """Free a filter that will not be ended. One that is collected is freed too."""
        if self.decision is None:
            self._finish(refusal("the stream was closed before its end"))

    def transform(
        self,
        chunks: Iterable[str | bytes | None],
        reply: Callable[[], Mapping[str, Any]] = dict,
    ) -> Iterator[str]:
        """Yield what may go out, and raise BlockedError if the reply is blocked.

        `reply` gives the columns that came with the reply, once it has ended.
        """
        try:
            ok = True
            for chunk in chunks:
                text, ok = self.push(chunk)
                if text:
                    yield text
                if not ok:
                    break
            yield from _last(*self.end(reply() if ok else None))
        finally:
            self.close()

    async def atransform(
        self,
        chunks: AsyncIterable[str | bytes | None],
        reply: Callable[[], Mapping[str, Any]] = dict,
    ) -> AsyncIterator[str]:
        """`transform` for asyncio. The event loop runs on while a chunk is checked."""
        from asyncio import to_thread  # It is slow to import.

        try:
            ok = True
            async for chunk in chunks:
                text, ok = await to_thread(self.push, chunk)
                if text:
                    yield text
                if not ok:
                    break
            for text in _last(*await to_thread(self.end, reply() if ok else None)):
                yield text
        finally:
            self.close()

    def _decode(self, chunk: object) -> str:
        try:
            if isinstance(chunk, str):
                return self._utf8.decode(b"", final=True) + chunk
            if isinstance(chunk, bytes | bytearray | memoryview):
                return self._utf8.decode(chunk)
        except UnicodeDecodeError:
            raise JostleError("the reply is not valid UTF-8") from None
        raise JostleError(f"a chunk must be str or bytes, not {type(chunk).__name__}")

    def _finish(self, decision: Decision) -> Decision:
        self.decision = decision
        self._drop()
        return decision


def _last(text: str, decision: Decision) -> Iterator[str]:
    if text:
        yield text
    if not decision.allow:
        raise BlockedError(decision)
