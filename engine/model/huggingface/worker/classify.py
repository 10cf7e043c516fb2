"""Sequence classification, of one text or a pair, and zero-shot classification."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import torch

from .batching import Features
from .loading import Loader
from .settings import Predictor, Reply, SuiteError, Texts

MAX_REMEMBERED_LOGITS = 200_000


class Head:
    """Gives the logits of texts. Those that tokenize alike, as in another case, are run once."""

    def __init__(self, loader: Loader, model_inputs: dict[str, Any]) -> None:
        self.model = loader.weights("AutoModelForSequenceClassification")
        self.model.config.use_cache = False
        self.encoder = loader.encoder()
        self.model_inputs = model_inputs
        self.known: dict[bytes, list[float]] = {}

    def logits(self, features: list[Features]) -> Iterator[tuple[int, torch.Tensor]]:
        config = self.model.config
        if len(self.known) * config.num_labels > MAX_REMEMBERED_LOGITS:
            self.known.clear()
        waiting: dict[bytes, list[int]] = defaultdict(list)
        for index, row in enumerate(features):
            key = hashlib.sha256(repr(row).encode()).digest()
            if key in self.known:
                yield index, torch.tensor(self.known[key])
            else:
                waiting[key].append(index)
        keys = list(waiting)
        # A decoder finds the end of a text by the padding token, and cannot batch without one.
        max_rows = 1 if getattr(config, "pad_token_id", None) is None else None
        for group, tensors in self.encoder.batches(
            [features[waiting[k][0]] for k in keys], max_rows
        ):
            batch = self.model(**tensors, **self.model_inputs).logits.float().cpu()
            for position, logits in zip(group, batch, strict=True):
                self.known[keys[position]] = logits.tolist()
                for index in waiting[keys[position]]:
                    yield index, logits


def labelled(labels: list[str], scores: torch.Tensor) -> Reply:
    if not scores.isfinite().all():
        return {"error": 'its scores are not numbers; try dtype = "float32"'}
    by_label: dict[str, float] = defaultdict(float)
    for label, score in zip(labels, scores.tolist(), strict=True):
        by_label[label] += score
    return {"output": labels[int(scores.argmax())], "scores": by_label}


def each_scored(labels: list[str], scores: torch.Tensor) -> Reply:
    """Leaves it to the suite's cutoff which labels are given."""
    return labelled(labels, scores) | {"output": None}


def classifier(loader: Loader) -> Predictor:
    settings, problem = loader.settings, loader.config.problem_type
    if len(settings.inputs) > 2:
        raise SuiteError(
            f"it takes one text or a pair: join {settings.inputs} with [model.prompt]"
        )
    labels = loader.labels()
    if settings.task == "similarity" and len(labels) != 1:
        raise SuiteError(
            f"it answers with one of the labels {labels}, not with a similarity: "
            'set task = "classification", or kind = "embedding"'
        )
    several = settings.task == "multi-label"
    if several and problem == "single_label_classification":
        raise SuiteError(
            'it was trained to give exactly one label: set task = "classification", '
            "or give candidate_labels to a model of inference"
        )
    independent = several or problem == "multi_label_classification"
    head = Head(loader, settings.model_inputs)

    def read(logits: torch.Tensor) -> Reply:
        if problem == "regression":
            scores = logits
        elif independent or len(labels) == 1:
            scores = logits.sigmoid()
        else:
            scores = logits.softmax(-1)
        if several:
            return each_scored(labels, scores)
        if len(labels) == 1 and settings.task != "classification":
            return {"output": scores.item()}
        return labelled(labels, scores)

    def predict(requests: list[Texts]) -> Iterator[tuple[int, Reply]]:
        for index, logits in head.logits(head.encoder.encode(requests)):
            yield index, read(logits)

    return predict


def zero_shot(loader: Loader) -> Predictor:
    """Asks an inference model whether the text entails a sentence about each label."""
    candidates = loader.settings.candidate_labels or list(loader.settings.label_ids)
    if not candidates:
        raise SuiteError("zero-shot classification needs candidate_labels")
    model_inputs = dict(loader.settings.model_inputs)
    template = model_inputs.pop("hypothesis_template", "This example is {}.")
    several = loader.settings.task == "multi-label"
    answer = each_scored if several else labelled
    independent = model_inputs.pop("multi_label", several) or len(candidates) == 1
    if "{}" not in template:
        raise SuiteError("hypothesis_template needs {} where the label goes")
    own = {
        str(label).lower(): int(index)
        for index, label in loader.config.id2label.items()
    }
    entails = next(
        (index for label, index in own.items() if label.startswith("entail")), None
    )
    if entails is None:
        raise SuiteError(
            f"zero-shot needs a model with the label entailment, and it has {[*own]}"
        )
    contradicts = own.get("contradiction", -1 if entails == 0 else 0)
    head = Head(loader, model_inputs)

    def predict(requests: list[Texts]) -> Iterator[tuple[int, Reply]]:
        pairs = [
            (" ".join(texts), template.replace("{}", label))
            for texts in requests
            for label in candidates
        ]
        found: dict[int, dict[int, torch.Tensor]] = defaultdict(dict)
        for position, logits in head.logits(
            head.encoder.encode(pairs, truncation="only_first")
        ):
            index, candidate = divmod(position, len(candidates))
            found[index][candidate] = logits
            if len(found[index]) == len(candidates):
                table = torch.stack([found[index][i] for i in range(len(candidates))])
                if independent:
                    scores = table[:, [contradicts, entails]].softmax(-1)[:, 1]
                else:
                    scores = table[:, entails].softmax(-1)
                yield index, answer(candidates, scores)

    return predict
