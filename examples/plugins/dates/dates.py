"""A plugin that is a program: it writes dates in other ways, and finds those that no calendar has."""

import json
import random
import re
import sys
from datetime import date
from typing import TypedDict


class Edit(TypedDict):
    start: int
    end: int
    text: str


class Params(TypedDict):
    formats: list[str]


MANIFEST = {
    "version": "1.0.0",
    "perturbations": [
        {
            "name": "reword",
            "doc": "Writes each ISO date in another format.",
            "example": "Due on 2026-03-14.",
            "params": [
                {
                    "name": "formats",
                    "kind": "strings",
                    "doc": "The strftime formats to choose from.",
                    "default": ["%d %B %Y", "%B %d, %Y", "%d.%m.%Y"],
                }
            ],
        }
    ],
    "checks": [
        {
            "name": "impossible",
            "doc": "The ISO dates in a text that no calendar has.",
            "args": ["string"],
            "result": "strings",
        }
    ],
}

ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")


def parse(written: str) -> date | None:
    try:
        return date.fromisoformat(written)
    except ValueError:
        return None


def reword(text: str, seed: int, params: Params) -> list[Edit]:
    rng = random.Random(seed)
    sites: list[Edit] = []
    for match in ISO_DATE.finditer(text):
        if day := parse(match[0]):
            written = day.strftime(rng.choice(params["formats"]))
            sites.append({"start": match.start(), "end": match.end(), "text": written})
    return sites


def impossible(text: str) -> list[str]:
    return [written for written in ISO_DATE.findall(text) if parse(written) is None]


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        reply: dict[str, object] = {"id": request["id"]}
        if "describe" in request:
            reply["output"] = MANIFEST
        elif "perturb" in request:
            reply["sites"] = reword(
                request["input"], request["seed"], request["params"]
            )
        else:
            reply["output"] = impossible(*request["args"])
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
