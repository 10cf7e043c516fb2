"""Writes sets of labels as pandas saves them, and prints scikit-learn's metrics for each file."""

import json
import random
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

Sets = list[list[str]]
folder = Path(sys.argv[1])
rng = random.Random(1)


def reference(expected: Sets, given: Sets, classes: list[str]) -> dict[str, float]:
    binarizer = MultiLabelBinarizer().fit([*expected, *given, classes])
    pair = binarizer.transform(expected), binarizer.transform(given)
    micro = metrics.precision_recall_fscore_support(
        *pair, average="micro", zero_division=0
    )
    return {
        "accuracy": metrics.accuracy_score(*pair),
        "micro_precision": micro[0],
        "micro_recall": micro[1],
        "micro_f1": micro[2],
        "macro_f1": metrics.f1_score(*pair, average="macro", zero_division=0),
    }


def draw(labels: str, chance: float, rows: int) -> Sets:
    return [[each for each in labels if rng.random() < chance] for _ in range(rows)]


def flags(sets: Sets, classes: list[str]) -> Any:
    return MultiLabelBinarizer(classes=classes).fit_transform(sets)


def save(
    name: str, columns: dict[str, Any], classes: list[str], want: dict[str, float]
) -> None:
    frame = pd.DataFrame({"text": "x", **columns})
    paths = [folder / f"{name}.{kind}" for kind in ("csv", "jsonl", "parquet")]
    frame.to_csv(paths[0], index=False)
    frame.to_json(paths[1], orient="records", lines=True)
    frame.to_parquet(paths[2])
    for path in paths:
        print(json.dumps({"path": str(path), "classes": classes, "metrics": want}))


situations = {
    "only-the-model-gives-e": (draw("abcd", 0.4, 200), draw("bcde", 0.4, 200)),
    "sparse": (draw("abcdefgh", 0.1, 30), draw("abcdefgh", 0.1, 30)),
    "nothing-given": (draw("abc", 0.5, 20), draw("", 0, 20)),
    "nothing-expected": (draw("", 0, 20), draw("abc", 0.5, 20)),
    "nothing-at-all": (draw("", 0, 5), draw("", 0, 5)),
}
for name, (expected, given) in situations.items():
    classes = list("hgfedcbaz")
    want = reference(expected, given, classes)
    arrays = {
        "labels": list(flags(expected, classes)),
        "output": list(flags(given, classes)),
    }
    save(f"{name}-flags", arrays, classes, want)
    columns = dict(zip(classes, flags(expected, classes).T, strict=True))
    scores = [
        {c: 0.5 if c in row else rng.random() / 3 for c in classes} for row in given
    ]
    save(f"{name}-columns", columns | {"scores": scores}, classes, want)
    if any(expected + given):
        want = reference(expected, given, [])
    save(f"{name}-lists", {"labels": expected, "output": given}, [], want)
    joined = {
        "labels": [";".join(row) for row in expected],
        "output": [", ".join(row) for row in given],
    }
    save(f"{name}-joined", joined, [], want)
