import random
import subprocess
from typing import Any

import jostle
import numpy as np
import pandas as pd
import polars as pl
import pytest
from jostle._binary import binary


def test_a_list_gets_the_commands_variants(rows: list[dict[str, Any]]) -> None:
    texts = [row["text"] for row in rows]
    flags = [
        "--prob",
        "0.3",
        "--count",
        "2",
        "--seed",
        "7",
        "--protect",
        "day",
        "--max-edits",
        "4",
    ]
    command = [binary(), "perturb", "uppercase,keyboard_noise", *flags]
    want = subprocess.run(
        command,
        input="\n".join(texts),
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout
    chain = ["uppercase", "keyboard_noise"]
    assert (
        jostle.perturb(
            texts, chain, prob=0.3, count=2, seed=7, protect="day", max_edits=4
        )
        == want.splitlines()
    )


def test_any_text_comes_back_whole() -> None:
    rng = random.Random(1)
    texts = [
        "".join(rng.choices('a"\\\n\r\t\0 ,{}\u2028\x85😀é', k=rng.randrange(9)))
        for _ in range(300)
    ]
    assert jostle.perturb(texts, "uppercase") == [text.upper() for text in texts]


def test_a_pandas_frame_keeps_its_other_columns_types_and_index() -> None:
    frame = pd.DataFrame(
        {
            "text": pd.array(["good", "123", "bad"], dtype="string"),
            "label": pd.Categorical(["x", "y", "x"]),
            "day": pd.to_datetime(["2024-01-01", None, "2024-01-03"]),
            "id": [2**63 - 1, 2, 3],
            7: [np.nan, 1.0, np.inf],
        },
        index=["p", "q", "p"],
    )
    before = frame.copy()
    want = frame.assign(text=frame.text.str.upper())
    pd.testing.assert_frame_equal(jostle.perturb(frame, "uppercase"), want)
    pd.testing.assert_frame_equal(
        jostle.perturb(frame, "uppercase", changed=True), want.iloc[[0, 2]]
    )
    pd.testing.assert_frame_equal(
        jostle.perturb(frame.iloc[:0], "uppercase"), want.iloc[:0]
    )
    pd.testing.assert_series_equal(jostle.perturb(frame.text, "uppercase"), want.text)
    pd.testing.assert_frame_equal(frame, before)
    assert list(jostle.perturb(frame.iloc[:1], "add_typo", count=3).index) == ["p"] * 3
    assert list(jostle.perturb(frame, "uppercase", input="label").label) == [
        "X",
        "Y",
        "X",
    ]


def test_a_polars_frame_keeps_its_schema() -> None:
    frame = pl.DataFrame(
        {"text": ["good", "12"], "n": pl.Series([1, None], dtype=pl.Int8)}
    )
    got = jostle.perturb(frame, "uppercase")
    assert got.schema == frame.schema and got.rows() == [("GOOD", 1), ("12", None)]
    assert jostle.perturb(frame, "lowercase", changed=True).shape == (0, 2)
    assert jostle.perturb(frame["text"], "uppercase").to_list() == ["GOOD", "12"]


def test_entities_move_with_a_functions_edits() -> None:
    def greet(text: str, word: str = "Hi") -> list[tuple[int, int, str]]:
        return [(0, 0, word + " ")]

    row = {"text": "😀 Ann", "entities": [{"label": "PER", "start": 2, "end": 5}]}
    want = {
        "text": "Hello 😀 Ann",
        "entities": [{"label": "PER", "start": 8, "end": 11}],
    }
    assert jostle.perturb([row], greet, params={"word": "Hello"}) == [want]


def test_a_mistake_is_named() -> None:
    with pytest.raises(jostle.SuiteError, match='did you mean "add_typo"'):
        jostle.perturb(["a"], "add_tpyo")
    with pytest.raises(jostle.SuiteError, match=r"pass \[text\]"):
        jostle.perturb("a", "add_typo")
