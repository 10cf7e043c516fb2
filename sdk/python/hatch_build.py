"""Puts the jostle program in the wheel.

A release (cmd/internal/release) hands in what it built for a platform, through the JOSTLE_WHEEL_
variables. Any other build compiles the checkout for this machine.
"""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VERSION = os.environ.get("JOSTLE_WHEEL_VERSION", "0.0.0")
CHECKOUT = Path(__file__).resolve().parent.parent.parent


class ProgramHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if released := os.environ.get("JOSTLE_WHEEL_FILES"):
            folder, platform = Path(released), os.environ["JOSTLE_WHEEL_PLATFORM"]
        else:
            self.scratch = tempfile.TemporaryDirectory(prefix="jostle-wheel-")
            folder = Path(self.scratch.name)
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            compile_checkout(folder)
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        build_data["shared_scripts"] = files_in(folder / "scripts")
        licenses = {str(CHECKOUT / name): name for name in ("LICENSE", "NOTICE")}
        build_data["extra_metadata"] = licenses | files_in(folder / "licenses")


def compile_checkout(folder: Path) -> None:
    if not (CHECKOUT / "cmd" / "jostle").is_dir():
        raise RuntimeError(
            "jostle is built from a whole checkout, not from sdk/python alone"
        )
    go = shutil.which("go")
    if go is None:
        raise RuntimeError(
            "building jostle needs Go on the PATH; a release's wheel does not"
        )
    scripts = folder / "scripts"
    scripts.mkdir()
    command = [
        go,
        "build",
        "-trimpath",
        "-ldflags=-s -w",
        "-o",
        str(scripts),
        "./cmd/jostle",
    ]
    subprocess.run(
        command, cwd=CHECKOUT, env=os.environ | {"CGO_ENABLED": "0"}, check=True
    )


def files_in(folder: Path) -> dict[str, str]:
    return {str(path): path.name for path in sorted(folder.glob("*"))}
