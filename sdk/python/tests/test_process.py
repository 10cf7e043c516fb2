"""The life of the program beside the caller's."""

import io
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import jostle
import psutil
import pytest
from jostle import _progress

# The plugin is a child of jostle's, which outlives its input.
PLUGIN = """
import json, time
input()
print(json.dumps({"id": 1, "output": {"checks": [{"name": "any", "result": "bool"}]}}))
time.sleep(60)
"""
CALLER = """
import os, sys, time, jostle

def model(texts):
    worker = os.fork() if sys.argv[1] == "forks" else -1
    if worker:
        print(worker, flush=True)
    time.sleep(60)

plugins = {"own": {"command": [sys.executable, "plugin.py"]}}
jostle.run({"plugins": plugins, "test": [{"assert": "true"}]}, data=["a"], model=model)
"""
SUITE = {"test": [{"assert": "true"}]}


def eventually(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def has_ended(process: psutil.Process) -> bool:
    try:
        return bool(process.status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("ending", "forks"),
    [(signal.SIGINT, "forks"), (signal.SIGKILL, "forks"), (signal.SIGKILL, "alone")],
)
def test_the_callers_end_leaves_no_child_and_no_file(
    tmp_path: Path, ending: int, forks: str
) -> None:
    Path("plugin.py").write_text(PLUGIN)
    Path("temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    # A shell may have started the tests with Ctrl-C ignored.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
        + CALLER
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, forks], stdout=subprocess.PIPE, env=environment
    ) as caller:
        assert caller.stdout
        worker = int(caller.stdout.readline())
        try:
            children = [
                child
                for child in psutil.Process(caller.pid).children(recursive=True)
                if child.pid != worker
            ]
            assert len(children) == 2 and os.listdir("temporary")
            caller.send_signal(ending)
            assert caller.wait() == -ending
            assert eventually(lambda: all(map(has_ended, children)))
            assert not os.listdir("temporary")
        finally:
            caller.kill()
            if worker > 0:
                os.kill(worker, signal.SIGKILL)


def test_the_programs_death_is_an_error() -> None:
    before = set(psutil.Process().children())

    def model(texts: list[str]) -> list[str]:
        (program,) = set(psutil.Process().children()) - before
        program.terminate()
        assert eventually(lambda: has_ended(program))
        return texts

    with pytest.raises(jostle.JostleError, match="ended early"):
        jostle.run(SUITE, data=["a"], model=model)


class Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


@pytest.mark.parametrize("shown", [True, False])
def test_a_terminal_gets_a_bar_that_is_then_erased(
    monkeypatch: pytest.MonkeyPatch, shown: bool
) -> None:
    def slow(texts: list[str]) -> list[str]:
        time.sleep(0.5)
        return texts

    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(_progress, "_SECONDS_BEFORE_BAR", 0)
    jostle.run(SUITE, data=["a"], model=slow, progress=shown)
    text = terminal.getvalue()
    assert (" rows, " in text and text.endswith(" \r")) if shown else text == ""
