"""One request to the program, over its pipes. cmd/internal/caller is the other side."""

import contextlib
import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ._binary import binary
from ._errors import JostleError, SuiteError
from ._json import dumps_finite
from ._progress import Progress

# Gets what a message asks about and its requests, and returns a reply to each.
Answerer = Callable[[dict[str, Any], list[dict[str, Any]]], list[dict[str, Any]]]

_EXIT_INVALID = 2
_SECONDS_TO_STOP = 5


@dataclass
class Outcome:
    code: int
    tests: list[str] | None
    error: str = ""


class Session:
    def __init__(self, process: "subprocess.Popen[bytes]", stderr: IO[bytes]) -> None:
        assert process.stdin and process.stdout
        self._process, self._stderr = process, stderr
        self._replies, self._messages = process.stdin, process.stdout
        while "ask" not in (greeting := self._receive()):
            pass  # A slow start may let progress come first.
        # The program removes this folder when it ends.
        folder = Path(greeting["ask"]["folder"])
        self.rows = folder / "rows.jsonl"
        self.output = folder / "output"
        self.record = folder / "record"

    def serve(
        self,
        request: Mapping[str, Any],
        answerers: Mapping[str, Answerer],
        progress: Progress,
    ) -> Outcome:
        """Send the request, and answer the program on this thread until it is done."""
        self._send(dumps_finite(request))
        with contextlib.closing(progress):
            while "done" not in (message := self._receive()):
                if "ask" in message:
                    self._send(
                        _encoded(
                            answerers[message["ask"]["of"]](
                                message["ask"], message["requests"]
                            )
                        )
                    )
                elif "note" in message:
                    progress.note(_reworded(message["note"]))
                else:
                    progress.show(message["progress"] or {})
        outcome = Outcome(**message["done"])
        if outcome.error:
            raise (SuiteError if outcome.code == _EXIT_INVALID else JostleError)(
                _reworded(outcome.error)
            )
        return outcome

    def _send(self, line: str) -> None:
        try:
            self._replies.write(line.encode() + b"\n")
            self._replies.flush()
        except OSError:
            raise self._ended() from None

    def _receive(self) -> dict[str, Any]:
        line = self._messages.readline()
        if not line.endswith(b"\n"):
            raise self._ended()
        message: dict[str, Any] = json.loads(line)
        return message

    def _ended(self) -> JostleError:
        code = self._process.wait()
        self._stderr.seek(0)
        said = self._stderr.read().decode(errors="replace")
        return JostleError(
            f"the jostle program ended early, with exit code {code}\n{said}".strip()
        )


@contextlib.contextmanager
def start() -> Iterator[Session]:
    """Start the program, which has ended when the block is left for any reason."""
    with tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            [binary(), "kit"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            # Ctrl-C is for this process to act on, since it may be ignored or handled here.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        try:
            yield Session(process, stderr)
        finally:
            _stop(process)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Let the program end its own children and remove its folder."""
    assert process.stdin and process.stdout
    try:
        # A forked worker of the model's may hold the pipe open, so the end is a blank line, after any unfinished one.
        with contextlib.suppress(OSError), process.stdin:
            process.stdin.write(b"\n\n")
        process.stdout.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_STOP)
    finally:
        process.kill()
        process.wait()


def _encoded(replies: list[dict[str, Any]]) -> str:
    try:
        return dumps_finite(replies)
    except ValueError:
        return "[" + ",".join(map(_encoded_alone, replies)) + "]"


def _encoded_alone(reply: dict[str, Any]) -> str:
    try:
        return dumps_finite(reply)
    except ValueError as error:
        return dumps_finite(
            {"error": f"the answer has a NaN, an infinity or a cycle ({error})"}
        )


def _reworded(message: str) -> str:
    """Put the arguments' names for the command's, and drop the line numbers of a suite that has no file."""
    message = re.sub(r"(?m)^suite:\d+:", "suite:", message)
    message = re.sub(r"\bstdin:(\d+)", r"row \1 of data", message).replace(
        "standard input", "data"
    )
    return re.sub(r"(?<![\w-])--(only|limit|shrink|baseline|out)\b", r"\1=", message)
