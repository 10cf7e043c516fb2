from typing import Any

import jostle
import numpy as np
import pandas as pd
import pytest

TESTS = [{"assert": "true"}]


def label_sets(answers: list[Any], **options: Any) -> list[Any]:
    result = jostle.run(
        {"task": "multi-label", "test": TESTS},
        data=[str(i) for i in range(len(answers))],
        model=lambda texts: [answers[int(text)] for text in texts],
        **options,
    )
    return [case["output"] for case in result.cases]


def test_label_names_tell_flags_and_scores_from_class_numbers() -> None:
    forms = [
        [1, 0, 1],
        np.array([True, False, True]),
        list(np.array([1, 0, 1])),
        np.array([0.9, 0, 1], "float32"),
        (2, 0),
        {0, 2},
        {np.int64(0): 0.9, 1: 0.1, 2: 0.7},
        [{"label": 0, "score": 0.9}, {"label": 2, "score": 0.7}],
        ["a", "c"],
    ]
    assert label_sets(forms, label_names="abc") == [["a", "c"]] * len(forms)
    assert label_sets([[0, 1], [0, 0, 0]], label_names="abc") == [["a", "b"], []]
    assert label_sets([[0, 1], [1]], label_names="ab") == [["b"], ["b"]]
    with pytest.raises(ValueError, match="4 flags or scores for 3"):
        label_sets([[1, 0, 0, 1]], label_names="abc")


@pytest.mark.parametrize("answers", [{"a"}, b"a", pd.DataFrame({"label": ["a"]})])
def test_what_does_not_yield_answers_in_order_is_refused(answers: Any) -> None:
    with pytest.raises(TypeError, match="must return a list"):
        jostle.run({"test": TESTS}, data=["x"], model=lambda _: answers)
