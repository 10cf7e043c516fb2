import datetime
import html
import json
import pickle
import random
import re
import subprocess
import sys
import threading
import traceback
import wave
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import datasets
import jostle
import numpy as np
import pandas as pd
import polars as pl
import pydantic
import pytest
from jostle._binary import binary

Rows = list[dict[str, Any]]

SUITE = {
    "task": "classification",
    "test": [
        {"threshold": "accuracy >= 0.9"},
        {"perturb": "add_typo", "min_pass_rate": 0.99},
    ],
}
TOML = """task = "classification"
[[test]]
threshold = "accuracy >= 0.9"
[[test]]
perturb = "add_typo"
min_pass_rate = 0.99
"""
COMMAND_MODEL = """
import json, pickle, sys
model = pickle.load(open("model.pickle", "rb"))
for line in sys.stdin:
    request = json.loads(line)
    scores = model.predict_proba([request["input"]])[0]
    print(json.dumps({"id": request["id"], "output": int(scores.argmax()), "scores": dict(enumerate(scores))}))
"""


def by_word(texts: list[str]) -> list[int]:
    return [
        int(text.split()[-1] in ("great", "lovely", "wonderful", "superb"))
        for text in texts
    ]


def findings(value: Any) -> Any:
    """Drop what names the door: the model's type, the file and its lines, and the time."""
    if isinstance(value, list):
        return [findings(item) for item in value]
    if isinstance(value, dict):
        door = ("type", "files", "file", "line", "reading", "seconds", "latency_ms")
        return {key: findings(item) for key, item in value.items() if key not in door}
    return value


def test_a_frame_and_a_pipeline_give_the_commands_report(
    rows: Rows, estimator: Any
) -> None:
    frame = pd.DataFrame(rows)
    frame.to_json("rows.jsonl", orient="records", lines=True)
    Path("model.pickle").write_bytes(pickle.dumps(estimator))
    Path("model.py").write_text(COMMAND_MODEL)
    Path("jostle.toml").write_text(
        f'{TOML}[model]\ntype = "command"\ncommand = {json.dumps([sys.executable, "model.py"])}'
    )
    flags = ["--shrink", "--all-cases", "--out", "theirs"]
    assert (
        subprocess.run(
            [binary(), "run", "jostle.toml", "rows.jsonl", *flags], check=False
        ).returncode
        == 1
    )

    result = jostle.run("jostle.toml", data=frame, model=estimator, out="ours")

    theirs = json.loads(Path("theirs/report.json").read_text())
    theirs["model"]["name"] = "Pipeline"
    assert findings(result.report) == findings(theirs)
    ours_cases, theirs_cases = (
        Path(name, "cases.jsonl").read_text().splitlines()
        for name in ("ours", "theirs")
    )
    assert [findings(json.loads(line)) for line in ours_cases] == [
        findings(json.loads(line)) for line in theirs_cases
    ]
    assert (
        result.verdict == "fail"
        and "ece" in result.metrics
        and len(result.cases) == 120
    )


def as_file(rows: Rows) -> Path:
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path("rows.jsonl")


@pytest.mark.parametrize(
    "make",
    [
        as_file,
        lambda rows: str(as_file(rows)),
        lambda rows: [as_file(rows)],
        iter,
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows, index=range(100, 40, -1)).convert_dtypes(),
        lambda rows: pd.DataFrame(rows).astype("category"),
        pl.DataFrame,
        pl.LazyFrame,
        datasets.Dataset.from_list,
        lambda rows: datasets.Dataset.from_list(rows).with_format("numpy"),
        lambda rows: datasets.Dataset.from_list(rows).to_iterable_dataset(),
    ],
)
def test_every_kind_of_data_gives_the_same_findings(
    rows: Rows, make: Callable[[Rows], Any]
) -> None:
    want = jostle.run(SUITE, data=rows, model=by_word)
    got = jostle.run(SUITE, data=make(rows), model=by_word)
    assert findings(got.tests) == findings(want.tests) and got.metrics["accuracy"] == 1


def test_a_frames_missing_values_are_null() -> None:
    frame = pd.DataFrame(
        {
            "output": ["a", "b"],
            "real": [np.nan, 0.1 + 0.2],
            "whole": pd.array([None, 3], dtype="Int64"),
            "day": [pd.NaT, datetime.datetime(2024, 3, 5)],
            "vector": [None, np.array([1, 2])],
        }
    )
    suite = {"data": {"keep": "*"}, "test": [{"assert": "true"}]}
    missing, given = (case["columns"] for case in jostle.run(suite, data=frame).cases)
    assert set(missing.values()) == {None}
    assert given == {
        "real": 0.1 + 0.2,
        "whole": 3,
        "day": "2024-03-05T00:00:00",
        "vector": [1, 2],
    }


def test_a_data_sets_classes_and_the_models_numbers_get_their_names(
    rows: Rows, estimator: Any
) -> None:
    data = datasets.Dataset.from_list(rows).cast_column(
        "label", datasets.ClassLabel(names=["bad", "good"])
    )
    result = jostle.run(SUITE, data=data, model=estimator)
    assert result.metrics["accuracy"] == 1
    assert (result.cases[0]["expected"], result.cases[0]["output"]) == ("bad", "bad")


def test_a_suites_keys_for_the_file_do_not_hold_for_a_frame(rows: Rows) -> None:
    reading = {
        "path": "gone.csv",
        "format": "csv",
        "delimiter": ";",
        "encoding": "utf-16",
        "header_line": 3,
        "columns": ["a"],
    }
    assert (
        jostle.run(SUITE | {"data": reading}, data=rows, model=by_word).metrics[
            "accuracy"
        ]
        == 1
    )


@pytest.mark.parametrize("labels", [(0, 1), (False, True), ("0", "1"), ("No", "Yes")])
@pytest.mark.parametrize("mapped", [False, True])
def test_labels_have_the_datas_type(
    rows: Rows, labels: tuple[Any, Any], mapped: bool
) -> None:
    data = [row | {"label": labels[row["label"]]} for row in rows]
    answers = ["a", "b"] if mapped else [str(label).upper() for label in labels]
    suite = (
        SUITE | {"model": {"labels": dict(zip(answers, map(str, labels), strict=True))}}
        if mapped
        else SUITE
    )
    result = jostle.run(
        suite, data=data, model=lambda texts: [answers[i] for i in by_word(texts)]
    )
    frame = result.to_pandas()
    plain, perturbed = frame[frame.test != "add_typo"], frame[frame.test == "add_typo"]
    assert len(plain) == 60 and (plain.output == plain.expected).all()
    assert (
        (perturbed.output == perturbed.original_output) == (perturbed.verdict == "pass")
    ).all()
    assert {type(case["output"]) for case in result.cases} == {type(labels[0])}


def test_sets_of_labels_have_the_datas_type() -> None:
    suite = {"task": "multi-label", "test": [{"name": "right"}]}
    data = [{"text": "a", "labels": [3, 27]}]
    (case,) = jostle.run(suite, data=data, model=lambda _: [[3, 5]]).cases
    assert (set(case["expected"]), set(case["output"])) == ({3, 27}, {3, 5})


def test_the_model_is_called_in_batches_on_the_callers_thread(rows: Rows) -> None:
    calls = []

    def model(texts: list[str]) -> Any:
        calls.append((len(texts), threading.current_thread()))
        return np.array(by_word(texts))

    jostle.run(SUITE, data=rows, model=model, only="accuracy >= 0.9")
    assert calls == [(60, threading.current_thread())]
    calls.clear()
    jostle.run(SUITE, data=rows, model=model, shrink=0, set={"model.batch_size": 7})
    assert max(size for size, _ in calls) == 7


def test_a_changed_model_is_asked_again_even_with_a_version(rows: Rows) -> None:
    suite = SUITE | {"model": {"type": "python", "version": "1"}}
    first = jostle.run(suite, data=rows, model=lambda texts: by_word(texts))
    second = jostle.run(
        suite, data=rows, model=lambda texts: [1 - label for label in by_word(texts)]
    )
    assert (
        first.metrics["accuracy"],
        second.metrics["accuracy"],
        second.report["model"]["cached"],
    ) == (1, 0, 0)


def test_a_model_replaces_one_of_another_type_whole(rows: Rows) -> None:
    suite = SUITE | {
        "model": {
            "type": "command",
            "command": ["absent"],
            "labels": {"0": "1", "1": "0"},
        }
    }
    assert jostle.run(suite, data=rows, model=by_word).metrics["accuracy"] == 1


def test_a_suite_keeps_its_own_model_data_and_folder() -> None:
    Path("suites").mkdir()
    Path("suites/rows.csv").write_text("text,label\nA wonderful film,positive\n")
    Path("suites/jostle.toml").write_text(
        TOML + '[model]\ntype = "vader"\n[data]\npath = "rows.csv"'
    )
    assert jostle.run(Path("suites"), only="accuracy >= 0.9")


def test_a_function_gets_pairs_and_chats_whole() -> None:
    seen: list[Any] = []

    def model(inputs: list[Any]) -> list[str]:
        seen.extend(inputs)
        return ["yes"] * len(inputs)

    chat = [{"role": "user", "content": "Hi"}]
    tests = [{"assert": "output == 'yes'"}]
    assert jostle.run(
        {"task": "classification", "test": tests},
        data=[{"text1": "a", "text2": "b"}],
        model=model,
    )
    assert jostle.run({"test": tests}, data=[{"messages": chat}], model=model)
    assert seen == [["a", "b"], {"input": "Hi", "messages": chat}]


def test_an_answer_may_be_a_pydantic_object() -> None:
    answer = pydantic.create_model("Answer", city=str)(city="Oslo")
    suite = {"test": [{"assert": "output.city == 'Oslo'"}]}
    assert jostle.run(suite, data=["Where?"], model=lambda _: [answer])


def test_a_bad_answer_breaks_only_its_own_case() -> None:
    answers = {
        "a": ValueError("too long"),
        "b": {"output": 1, "scores": {1: float("nan")}},
        "c": np.int64(1),
    }
    suite = {"task": "classification", "test": [{"name": "right"}]}
    result = jostle.run(
        suite,
        data=[{"text": text, "label": 1} for text in answers],
        model=lambda x: map(answers.get, x),
    )
    assert [case["verdict"] for case in result.cases] == ["error", "error", "pass"]
    assert (
        "ValueError: too long" in result.cases[0]["message"]
        and "NaN" in result.cases[1]["message"]
    )
    assert result.verdict == "error" and not result


def test_functions_perturb_and_check(rows: Rows) -> None:
    def shout(text: str, rng: random.Random, marks: int = 1) -> str:
        return text + rng.choice("!?") * marks

    def blank(text: str) -> list[tuple[int, int, str]]:
        return [(i, i + 1, "_") for i, letter in enumerate(text) if letter.isalpha()]

    def ends(text: str, marks: str) -> bool:
        return text[-2:] in (marks[0] * 2, marks[1] * 2)

    tests = [
        {
            "perturb": "shout",
            "params": {"marks": 2},
            "assert": "ends(input, '!?') and size(input) > 9",
        },
        {"perturb": blank, "prob": 0.5},
    ]

    def run() -> jostle.Result:
        checks: dict[str, Any] = {"ends": ends, "size": lambda text: len(text)}
        return jostle.run(
            SUITE | {"test": tests},
            data=rows,
            model=by_word,
            perturbations=[shout],
            checks=checks,
        )

    result = run()
    assert [test["verdict"] for test in result.tests] == ["pass", "fail"]
    assert {case["input"][-1] for case in result.cases if case["test"] == "shout"} == {
        "!",
        "?",
    }
    assert {
        len(case["minimal"]["edits"]) for case in result.cases if "minimal" in case
    } == {1}
    assert findings(run().cases) == findings(result.cases)


@pytest.mark.parametrize("role", ["model", "perturbation", "check"])
def test_an_exception_comes_back_with_its_traceback(rows: Rows, role: str) -> None:
    def broken(text: Any) -> Any:
        raise ZeroDivisionError(role)

    with pytest.raises(ZeroDivisionError, match=role) as caught:
        jostle.run(
            SUITE | {"test": [{"perturb": "change", "assert": "holds(input)"}]},
            data=rows,
            model=broken if role == "model" else by_word,
            perturbations={
                "change": broken if role == "perturbation" else lambda text: text + "!"
            },
            checks={"holds": broken if role == "check" else lambda text: True},
        )
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (
            {"suite": {"test": [{"perturb": "add_tpyo"}]}},
            jostle.SuiteError,
            '^suite: unknown perturbation "add_tpyo"',
        ),
        ({"suite": "absent.toml"}, jostle.SuiteError, "no suite at absent.toml"),
        ({"suite": SUITE | {"matrix": {"seed": [1, 2]}}}, jostle.SuiteError, "matrix"),
        (
            {"suite": SUITE | {"model": {"type": "python"}}, "model": None},
            jostle.SuiteError,
            "pass one as model=",
        ),
        (
            {"suite": SUITE | {"model": {"timeout": 1}}},
            jostle.SuiteError,
            "leave out timeout",
        ),
        ({"data": []}, jostle.SuiteError, "no rows"),
        ({"data": [__file__]}, jostle.SuiteError, "pass each as a Path"),
        ({"data": {"text": ["a"]}}, jostle.SuiteError, "of type dict"),
        (
            {"data": [{"text": "a"}, 3]},
            jostle.SuiteError,
            "row 2 of data is of type int",
        ),
        (
            {"data": [{"text": "a", "photo": b""}]},
            jostle.SuiteError,
            "row 1 of data, column 'photo'",
        ),
        ({"data": [{"body": "a", "title": "b"}]}, jostle.SuiteError, "body"),
        (
            {"data": pd.DataFrame([["a", "b"]], columns=["text", "text"])},
            jostle.SuiteError,
            "two columns",
        ),
        (
            {"data": datasets.DatasetDict({"train": datasets.Dataset.from_list([])})},
            jostle.SuiteError,
            "splits train",
        ),
        ({"model": "gpt"}, jostle.SuiteError, "model is of type str"),
        ({"model": lambda texts: "yes"}, TypeError, "must return a list"),
        ({"model": lambda texts: [1]}, ValueError, "inputs and returned 1 answers"),
        ({"checks": [lambda text: True]}, jostle.SuiteError, "has no name"),
        ({"only": "add_tpyo"}, jostle.SuiteError, 'did you mean "add_typo"'),
    ],
)
def test_a_mistake_is_named(
    rows: Rows, arguments: dict[str, Any], kind: type[Exception], message: str
) -> None:
    usual: dict[str, Any] = {"suite": SUITE, "data": rows, "model": by_word}
    with pytest.raises(kind, match=message):
        jostle.run(**usual | arguments)


def test_a_failed_assertion_has_the_table_and_the_smallest_edits(rows: Rows) -> None:
    suite = SUITE | {
        "test": [{"name": "fine"}, {"perturb": "keyboard_noise", "prob": 0.5}]
    }
    result = jostle.run(suite, data=rows, model=by_word)
    result.assert_passed("fine")
    with pytest.raises(
        AssertionError, match=r"(?s)95% CI.*pass +fine.*FAIL +keyboard_noise.*shrunk"
    ):
        result.assert_passed()
    assert list(result.to_pandas("tests").verdict) == ["pass", "fail"]


def test_a_baseline_is_compared(rows: Rows) -> None:
    jostle.run(SUITE, data=rows, model=by_word, out="before")
    assert (
        "comparison"
        in jostle.run(SUITE, data=rows, model=by_word, baseline=Path("before")).report
    )


def test_redact_holds_in_every_view() -> None:
    result = jostle.run(
        {"test": [{"assert": "false", "redact": True}]},
        data=[{"output": "my diagnosis"}],
    )
    assert "diagnosis" not in str(
        [result.report, result.cases, str(result), result._repr_html_()]
    )


def test_the_notebooks_frame_holds_the_page_as_text() -> None:
    result = jostle.run(
        {"test": [{"assert": "false"}]},
        data=[{"output": '"></iframe><img src=x>'}],
        out="out",
    )
    shown = result._repr_html_()
    assert shown.count("<") == 2 and "allow-same-origin" not in shown
    assert (
        html.unescape(shown.split('srcdoc="')[1].split('"')[0])
        == Path("out/report.html").read_text()
    )


def test_a_page_made_later_is_the_runs_own(rows: Rows) -> None:
    later = jostle.run(SUITE, data=rows, model=by_word).to_html()
    at_once = jostle.run(SUITE, data=rows, model=by_word, out="out").to_html()
    duration = re.compile(r"[\d.]+\W?m?s\b")
    assert "add_typo" in later and duration.sub("", later) == duration.sub("", at_once)


def test_a_speech_model_gets_recordings_and_the_page_has_their_clips() -> None:
    with wave.open("tone.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(np.arange(4000))).astype("<i2").tobytes())

    def transcribe(paths: list[str]) -> list[str]:
        return [str(zlib.crc32(Path(path).read_bytes())) for path in paths]

    suite = {"task": "asr", "test": [{"perturb": "add_noise"}]}
    data = [{"audio": Path("tone.wav"), "transcript": "a tone"}]
    later, at_once = (
        jostle.run(suite, data=data, model=transcribe, out=out) for out in (None, "out")
    )
    assert later.verdict == "fail"
    assert (
        later.to_html().count("data:audio") == at_once.to_html().count("data:audio") > 0
    )


def test_a_setting_keeps_any_text() -> None:
    name = 'a "b" \\ #\n\x7f 😀'
    result = jostle.run(
        {"test": [{"assert": "true"}]},
        data=[{"output": "a"}],
        set={"name": name, "seed": np.int8(3)},
    )
    assert (result.report["suite"], result.report["seed"]) == (name, 3)
