"""Runs TextAttack's GreedyWordSwapWIR with jostle's typos, and prints a line of JSON for each row.

The arguments are the store of answers, the rows, and the output of `jostle perturb --edits` for them.
"""

import collections
import contextlib
import json
import os
import pathlib
import sys
import tempfile
from typing import Any

import numpy
from model import Model

# TextAttack would download NLTK's data, of which this attack uses none.
offline = tempfile.TemporaryDirectory()
os.environ["TA_CACHE_DIR"] = os.environ["NLTK_DATA"] = offline.name
for name in ("post_install_check_3", "corpora/stopwords/english"):
    path = pathlib.Path(offline.name, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()

with contextlib.redirect_stdout(sys.stderr):
    import textattack
    from textattack.shared import AttackedText

Edit = tuple[int, int, str]


class Counted(textattack.models.wrappers.ModelWrapper):  # type: ignore[misc]
    def __init__(self, store: str) -> None:
        self.model = Model(store)
        self.asked: set[str] = set()

    def __call__(self, texts: list[str]) -> numpy.ndarray:
        self.asked.update(texts)
        return numpy.array(self.model.scores(texts))


class Typos(textattack.transformations.WordSwap):  # type: ignore[misc]
    def offer(self, text: str, edits: set[Edit]) -> int:
        """Gives each word the edits that lie in it, and returns how many lie in none."""
        self.typos: list[list[str]] = []
        end = 0
        for word in AttackedText(text).words:
            start = text.index(word, end)
            end = start + len(word)
            own = sorted(e for e in edits if start <= e[0] and e[1] <= end)
            self.typos.append(
                [text[start:a] + typo + text[b:end] for a, b, typo in own]
            )
        return len(edits) - sum(map(len, self.typos))

    def _get_transformations(
        self, text: AttackedText, indices: set[int]
    ) -> list[AttackedText]:
        origins = {
            now: was for was, now in enumerate(text.attack_attrs["original_index_map"])
        }
        return [
            text.replace_word_at_index(index, typo)
            for index in indices
            if index in origins
            for typo in self.typos[origins[index]]
        ]


def read(path: str) -> list[dict[str, Any]]:
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main(store: str, rows: str, variants: str) -> None:
    candidates: dict[int, set[Edit]] = collections.defaultdict(set)
    for variant in read(variants):
        candidates[variant["row"]].update(
            (e["start"], e["end"], e["text"]) for e in variant["edits"]
        )
    model, typos = Counted(store), Typos()
    attack = textattack.Attack(
        textattack.goal_functions.UntargetedClassification(model),
        [textattack.constraints.pre_transformation.RepeatModification()],
        typos,
        textattack.search_methods.GreedyWordSwapWIR(),
    )
    for number, row in enumerate(read(rows), 1):
        model.asked.clear()
        unusable = typos.offer(row["text"], candidates[number])
        result = attack.attack(row["text"], int(row["label"]))
        flipped = isinstance(result, textattack.attack_results.SuccessfulAttackResult)
        changed = result.perturbed_result.attacked_text.attack_attrs["modified_indices"]
        outcome = {
            "row": number,
            "edits": len(changed) if flipped else 0,
            "calls": len(model.asked),
            "unusable": unusable,
        }
        print(json.dumps(outcome), flush=True)


main(*sys.argv[1:])
