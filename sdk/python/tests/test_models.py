import json
import wave
from pathlib import Path
from typing import Any

import jostle
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer, StandardScaler
from sklearn.svm import LinearSVC

Rows = list[dict[str, Any]]


def suite(task: str, **more: Any) -> dict[str, Any]:
    return {"task": task, "test": [{"assert": "true"}], **more}


def test_an_estimator_gives_its_probabilities(rows: Rows, estimator: Any) -> None:
    cases = jostle.run(suite("classification"), data=rows, model=estimator).cases
    want = estimator.predict_proba([row["text"] for row in rows])
    assert [case["scores"] for case in cases] == [
        dict(enumerate(scores)) for scores in want
    ]


def test_a_classifier_is_not_judged_as_free_text(rows: Rows, estimator: Any) -> None:
    with pytest.raises(jostle.SuiteError, match='set task = "classification"'):
        jostle.run({"test": [{"perturb": "add_typo"}]}, data=rows, model=estimator)


def test_a_result_is_no_baseline(rows: Rows, estimator: Any) -> None:
    earlier: Any = jostle.run(suite("classification"), data=rows, model=estimator)
    with pytest.raises(jostle.SuiteError, match="had as out="):
        jostle.run(suite("classification"), data=rows, baseline=earlier)


class Unchanged(BaseEstimator):  # type: ignore[misc]
    """Learns nothing, so scikit-learn takes a pipeline that ends with it to be unfitted."""

    def fit(self, features: Any, labels: Any) -> "Unchanged":
        return self

    def transform(self, features: Any) -> Any:
        return features


def test_a_pipeline_may_have_any_steps_and_no_probabilities(rows: Rows) -> None:
    frame = pd.DataFrame(rows)
    model = make_pipeline(
        TfidfVectorizer(), "passthrough", Unchanged(), make_pipeline(LinearSVC())
    ).fit(frame.text, frame.label)
    assert (
        jostle.run(suite("classification"), data=frame, model=model).metrics["accuracy"]
        == 1
    )


def test_an_estimator_fitted_on_a_frame_gets_one_with_the_perturbed_text(
    rows: Rows,
) -> None:
    frame = pd.DataFrame(rows).assign(stars=range(60))
    columns = make_column_transformer(
        (TfidfVectorizer(lowercase=False), "text"), (StandardScaler(), ["stars"])
    )
    model = make_pipeline(columns, LogisticRegression()).fit(
        frame[["stars", "text"]], frame.label
    )
    cases = jostle.run(
        suite("classification", test=[{"perturb": "uppercase"}]),
        data=frame,
        model=model,
    ).cases
    want = model.predict_proba(frame.assign(text=frame.text.str.upper())).max(axis=1)
    assert [case["score"] for case in cases] == pytest.approx(want)
    with pytest.raises(jostle.SuiteError, match="never see a change to 'review'"):
        jostle.run(
            suite("classification", data={"input": "review"}),
            data=frame.assign(review="a"),
            model=model,
        )


@pytest.mark.parametrize("as_dicts", [False, True])
def test_only_the_inputs_of_a_frame_change(as_dicts: bool) -> None:
    frame = pd.DataFrame(
        {
            "text": ["same"] * 4,
            "ratio": [float("inf"), float("nan"), float("-inf"), float("inf")],
            "day": pd.to_datetime(["2024-01-06"] * 4, utc=True),
            "id": [2**60 + 1] * 4,
            "shop": pd.Categorical(["b"] * 4, categories=["z", "b"]),
        },
        index=[7, 7, 3, 1],
    )
    data = frame.to_dict("records") if as_dicts else frame
    seen = []

    class Estimator:
        feature_names_in_ = frame.columns
        fit = None

        def predict(self, given: pd.DataFrame) -> list[str]:
            seen.append(given)
            return [str(ratio) for ratio in given.ratio]

    tests = [{"perturb": "uppercase"}, {"threshold": "duplicate_rows == 1"}]
    assert jostle.run(suite("classification", test=tests), data=data, model=Estimator())
    want = pd.DataFrame(data).iloc[:3].reset_index(drop=True)
    for given, text in zip(seen, ["same", "SAME"], strict=True):
        pd.testing.assert_frame_equal(given, want.assign(text=text))


@pytest.mark.parametrize("wrapper", [OneVsRestClassifier, MultiOutputClassifier])
def test_a_multi_label_estimator_has_scikit_learns_scores(
    rows: Rows, wrapper: Any
) -> None:
    texts = [row["text"] for row in rows]
    tags = [
        [tag for tag in ("film", "great", "day 1") if tag in text] for text in texts
    ]
    binarizer = MultiLabelBinarizer()
    truth = binarizer.fit_transform(tags)
    model = make_pipeline(TfidfVectorizer(), wrapper(LogisticRegression(C=20))).fit(
        texts[:30], truth[:30]
    )
    data = pd.DataFrame({"text": texts, "labels": tags})
    result = jostle.run(
        suite("multi-label"), data=data, model=model, label_names=binarizer.classes_
    )
    assert 0 < result.metrics["micro_f1"] < 1
    assert result.metrics["micro_f1"] == pytest.approx(
        f1_score(truth, model.predict(texts), average="micro")
    )
    assert result.cases[0]["scores"].keys() == {"film", "great", "day 1"}
    with pytest.raises(jostle.SuiteError, match="multi-label"):
        jostle.run(suite("classification"), data=rows, model=model)


def test_an_estimator_of_two_labels_is_read_under_either_naming() -> None:
    texts = ["aa", "bb", "aa bb", "cc"]
    truth = [[1, 0], [0, 1], [1, 1], [0, 0]]
    model = make_pipeline(TfidfVectorizer(), OneVsRestClassifier(LinearSVC(C=20)))
    model.fit(texts, truth)
    for result in (
        jostle.run(
            suite("multi-label", data={"classes": ["a", "b"]}), data=texts, model=model
        ),
        jostle.run(suite("multi-label"), data=texts, model=model, label_names="ab"),
    ):
        outputs = [case["output"] for case in result.cases]
        assert outputs == [["a"], ["b"], ["a", "b"], []]


@pytest.fixture(scope="module")
def tiny(rows: Rows) -> Any:
    """Makes pipelines of small random models."""
    import transformers

    library: Any = transformers
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        *sorted({word for row in rows for word in row["text"].split()}),
    ]
    tokenizer = library.BertTokenizer(
        vocab={word: i for i, word in enumerate(words)}, model_max_length=32
    )
    size = {
        "hidden_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 32,
    }

    def make(task: str, kind: str, labels: list[str], **options: Any) -> Any:
        library.set_seed(1)
        names = {
            "id2label": dict(enumerate(labels)),
            "label2id": {label: i for i, label in enumerate(labels)},
        }
        config = library.BertConfig(
            vocab_size=len(words),
            initializer_range=0.5,
            is_decoder=kind == "BertLMHeadModel",
            **size,
            **names,
        )
        return library.pipeline(
            task, getattr(library, kind)(config).eval(), tokenizer=tokenizer, **options
        )

    return make


def test_a_classifying_pipeline_answers_as_it_does_alone(rows: Rows, tiny: Any) -> None:
    pipeline = tiny("text-classification", "BertForSequenceClassification", ["0", "1"])
    texts = ["the film " * 40, *(row["text"] for row in rows[:20])]
    for data, inputs in [
        (texts, texts),
        ([{"text": text, "text_pair": "dull"} for text in texts],) * 2,
    ]:
        cases = jostle.run(suite("classification"), data=data, model=pipeline).cases
        want = pipeline(inputs, truncation=True)
        assert [case["output"] for case in cases] == [
            answer["label"] for answer in want
        ]
        assert [case["score"] for case in cases] == pytest.approx(
            [answer["score"] for answer in want], abs=1e-4
        )


def test_a_zero_shot_pipeline_keeps_its_labels(tiny: Any) -> None:
    classes = ["contradiction", "entailment"]
    pipeline = tiny(
        "zero-shot-classification",
        "BertForSequenceClassification",
        classes,
        candidate_labels=["film", "meal"],
    )
    (case,) = jostle.run(
        suite("classification"), data=["the film"], model=pipeline
    ).cases
    assert case["output"] == pipeline("the film")["labels"][0]


def test_pipelines_score_each_of_several_labels_alone(tiny: Any) -> None:
    def scores(pipeline: Any) -> Any:
        result = jostle.run(suite("multi-label"), data=["the film"], model=pipeline)
        return result.cases[0]["scores"]

    kind = "BertForSequenceClassification"
    pipeline = tiny("text-classification", kind, ["a", "b", "c"])
    want = pipeline("the film", top_k=None, function_to_apply="sigmoid")
    assert scores(pipeline) == pytest.approx(
        {found["label"]: found["score"] for found in want}, abs=1e-4
    )
    pipeline.model.config.problem_type = "single_label_classification"
    with pytest.raises(jostle.SuiteError, match="exactly one label"):
        scores(pipeline)

    pipeline = tiny(
        "zero-shot-classification",
        kind,
        ["contradiction", "entailment"],
        candidate_labels=["film", "meal", "hotel"],
    )
    want = pipeline("the film", multi_label=True)
    assert scores(pipeline) == pytest.approx(
        dict(zip(want["labels"], want["scores"], strict=True)), abs=1e-4
    )


def test_a_tagging_pipeline_gives_entities(tiny: Any) -> None:
    pipeline = tiny(
        "token-classification", "BertForTokenClassification", ["O", "B-PER", "I-PER"]
    )
    text = "the café on day 3 was dull"
    found = pipeline(text, aggregation_strategy="first")
    (case,) = jostle.run(suite("ner"), data=[text], model=pipeline).cases
    assert found and case["entities"] == [
        {"label": "PER", "start": e["start"], "end": e["end"]} for e in found
    ]


def test_a_speech_pipeline_gets_samples_at_its_own_rate() -> None:
    import transformers

    library: Any = transformers
    library.set_seed(1)
    Path("vocab.json").write_text(
        json.dumps(
            {c: i for i, c in enumerate(["<pad>", "<unk>", "<s>", "</s>", *"|abcdefg"])}
        )
    )
    config = library.Wav2Vec2Config(
        vocab_size=12,
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        conv_dim=[8] * 7,
    )
    pipeline = library.pipeline(
        "automatic-speech-recognition",
        library.Wav2Vec2ForCTC(config).eval(),
        tokenizer=library.Wav2Vec2CTCTokenizer("vocab.json"),
        feature_extractor=library.Wav2Vec2FeatureExtractor(sampling_rate=8000),
    )
    samples = np.random.default_rng(1).integers(-9000, 9000, 8000, dtype="<i2")
    with wave.open("noise.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    (case,) = jostle.run(
        suite("asr"), data=[{"audio": "noise.wav", "transcript": "a"}], model=pipeline
    ).cases
    assert (
        case["output"]
        == pipeline(samples.astype("float32") / 32768)["text"].strip()
        != ""
    )


def test_a_generating_pipeline_gives_the_new_text_alone(tiny: Any) -> None:
    pipeline = tiny("text-generation", "BertLMHeadModel", ["0", "1"], max_new_tokens=3)
    (case,) = jostle.run(suite("generation"), data=["the film"], model=pipeline).cases
    assert (
        "the film" + case["output"]
        == pipeline("the film", do_sample=False)[0]["generated_text"]
        != "the film"
    )
