"""Keeps a `jostle check` running for each Python process, and makes calls to it.

cmd/internal/serve/calls.go describes the calls.
"""

import collections
import json
import os
import subprocess
import threading
import weakref
from collections.abc import Mapping
from typing import Any

from ._binary import binary
from ._errors import JostleError, SuiteError
from ._json import plain

_READ_BYTES = 64 << 10

_to_json = json.JSONEncoder(
    default=plain, ensure_ascii=False, allow_nan=False, separators=(",", ":")
).encode
_from_json = json.JSONDecoder().raw_decode

_children: "weakref.WeakSet[_Child]" = weakref.WeakSet()
# A fork waits for this, so that it inherits no pipe that it does not know to close.
_starting = threading.Lock()


def as_record(record: object) -> dict[str, Any]:
    if isinstance(record, dict):
        return record
    if isinstance(record, Mapping):
        return dict(record)
    kind = type(record).__name__
    raise JostleError(
        f'a record must be a dict, as in {{"output": "Hello"}}, not {kind}'
    )


class Checker:
    """Any thread may call it. Whatever goes wrong is a JostleError."""

    def __init__(self, arguments: list[str]) -> None:
        self._arguments = arguments
        self._closed = False
        # The key is a process id, as servers such as uWSGI fork without running Python's hooks.
        self._slots: dict[int, _Slot] = {}

    def __reduce__(self) -> tuple[type["Checker"], tuple[list[str]]]:
        return Checker, (self._arguments,)

    def describe(self) -> dict[str, Any]:
        slot = self._slot()
        with slot.lock:
            return self._child(slot).description

    def call(self, name: str, target: str, argument: object) -> dict[str, Any]:
        try:
            # Half of a surrogate pair has no UTF-8, and so becomes JSON's escape.
            line = f"{name} {target} {_to_json(argument)}\n".encode(
                "utf-8", "backslashreplace"
            )
        except (TypeError, ValueError, RecursionError) as error:
            raise JostleError(
                f"the record cannot be written as JSON: {error}"
            ) from None
        slot = self._slot()
        with slot.lock:
            drops = [
                f"drop {slot.dropped.popleft()}\n" for _ in range(len(slot.dropped))
            ]
            answer = self._child(slot).ask("".join(drops).encode() + line)
        if "error" in answer:
            raise JostleError(answer["error"])
        return answer

    def drop(self, stream: str) -> None:
        """Free a stream with the next call. It takes no lock, so a finalizer may do it."""
        self._slot().dropped.append(stream)

    def close(self) -> None:
        self._closed = True
        slot = self._slot()
        with slot.lock:
            if slot.child:
                slot.child.kill()
            slot.child = None

    def _slot(self) -> "_Slot":
        pid = os.getpid()
        return self._slots.get(pid) or self._slots.setdefault(pid, _Slot())

    def _child(self, slot: "_Slot") -> "_Child":
        if self._closed:
            raise JostleError("the policy is closed")
        if slot.child is None or not slot.child.ready:
            if slot.child:
                slot.child.kill()
            slot.child = _Child(self._arguments)
        return slot.child


class _Slot:
    """What one Python process has of a checker."""

    def __init__(self) -> None:
        # A signal handler may come in during a call.
        self.lock = threading.RLock()
        self.child: _Child | None = None
        self.dropped: collections.deque[str] = collections.deque()


class _Child:
    """A running program. It ends when it is collected, or when its input closes as Python ends."""

    def __init__(self, arguments: list[str]) -> None:
        # False from a call until its answer. If an exception comes between, the next answer to be
        # read would be that of another record, so the child is not used again.
        self.ready = False
        with _starting:
            self._process = _start(arguments)
            self.release = weakref.finalize(self, _release, self._process, os.getpid())
            # Threads and exit handlers may check records to the last.
            self.release.atexit = False
            _children.add(self)
        assert self._process.stdin and self._process.stdout
        self._write, self._read = self._process.stdin.write, self._process.stdout.read
        try:
            self.description = self._receive()
            if "error" in self.description:
                raise SuiteError(self.description["error"])
        except BaseException:
            self.release()
            raise

    def ask(self, line: bytes) -> dict[str, Any]:
        self.ready = False
        try:
            sent = self._write(line)
            while sent < len(line):
                sent += self._write(memoryview(line)[sent:])
        except OSError as error:
            if error.errno is None:  # A signal handler raised it, as for a timeout.
                raise
            raise self._ended() from None
        return self._receive()

    def kill(self) -> None:
        """End the program, but leave its pipes to a call that a signal handler has interrupted."""
        self._process.kill()
        self._process.wait()

    def _receive(self) -> dict[str, Any]:
        pieces = [self._read(_READ_BYTES)]
        while pieces[-1] and not pieces[-1].endswith(b"\n"):
            pieces.append(self._read(_READ_BYTES))
        try:
            answer: dict[str, Any] = _from_json(b"".join(pieces).decode())[0]
        except (ValueError, RecursionError):
            raise self._ended() from None
        self.ready = True
        return answer

    def _ended(self) -> JostleError:
        self.kill()
        code = self._process.returncode
        return JostleError(f"jostle check ended without an answer, with code {code}")


def _start(arguments: list[str]) -> "subprocess.Popen[bytes]":
    try:
        # In a group of its own it does not get Ctrl-C, so a server can finish its requests.
        return subprocess.Popen(
            [binary(), *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise JostleError(f"jostle check cannot start: {error}") from error


def _release(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() != owner:
        process.returncode = 0  # It serves the process that this one was forked from.
    with process:
        process.kill()


def _release_inherited() -> None:
    """Close the pipes in a fork, or the parent's child would not see the parent die."""
    _starting.release()
    for child in list(_children):
        child.ready = False
        child.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_starting.acquire,
        after_in_parent=_starting.release,
        after_in_child=_release_inherited,
    )
