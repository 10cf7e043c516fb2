"""DistilBERT behind a store of its answers, so that both tools get the very same scores.

As a program it is a model for jostle. The first argument is the store's file.
"""

import functools
import json
import math
import os
import sqlite3
import sys
from collections.abc import Callable

NAME = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
BATCH = 16


@functools.cache
def load() -> Callable[[list[str]], list[float]]:
    """Returns what gives the log-odds that texts are positive."""
    import torch
    import transformers

    torch.set_num_threads(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(NAME)

    def log_odds(texts: list[str]) -> list[float]:
        with torch.inference_mode():
            tokens = tokenizer(texts, padding=True, return_tensors="pt")
            logits = network(tokens["input_ids"], tokens["attention_mask"]).logits
        return [float(odds) for odds in logits[:, 1] - logits[:, 0]]

    return log_odds


class Model:
    def __init__(self, store: str) -> None:
        self.store = sqlite3.connect(store, timeout=60)
        self.store.execute("PRAGMA synchronous = OFF")
        self.store.execute(
            "CREATE TABLE IF NOT EXISTS answers (text PRIMARY KEY, odds)"
        )

    def stored(self, text: str) -> float | None:
        query = "SELECT odds FROM answers WHERE text = ?"
        rows = self.store.execute(query, [text]).fetchall()
        return rows[0][0] if rows else None

    def scores(self, texts: list[str]) -> list[list[float]]:
        """Returns the chances that each text is negative and positive."""
        new = sorted({text for text in texts if self.stored(text) is None}, key=len)
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            answers = list(zip(batch, load()(batch)))
            with self.store:
                self.store.executemany(
                    "INSERT OR IGNORE INTO answers VALUES (?, ?)", answers
                )
        odds = [o for text in texts if (o := self.stored(text)) is not None]
        return [[1 / (1 + math.exp(o)), 1 / (1 + math.exp(-o))] for o in odds]


def serve(model: Model) -> None:
    """Answers all the requests that are waiting in one batch."""
    rest = b""
    while block := os.read(sys.stdin.fileno(), 1 << 20):
        *lines, rest = (rest + block).split(b"\n")
        requests = [json.loads(line) for line in lines]
        for request, scores in zip(
            requests, model.scores([r["input"] for r in requests])
        ):
            answer = {
                "output": "01"[scores[1] > scores[0]],
                "scores": dict(zip("01", scores)),
            }
            print(json.dumps({"id": request["id"], **answer}))
        sys.stdout.flush()


if __name__ == "__main__":
    serve(Model(sys.argv[1]))
