"""Asks a function, a scikit-learn estimator or a transformers pipeline, by the protocol of a command model."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import partial
from typing import Any

from . import _sklearn, _transformers
from ._errors import SuiteError
from ._frame import FittedFrame
from ._json import is_a
from ._names import Namer
from ._suite import setting

Request = dict[str, Any]
Reply = dict[str, Any]

_REPLY_KEYS = frozenset(
    {"output", "scores", "entities", "embedding", "tool_calls", "refusal", "error"}
)
_TASKS_OF_LABELS = ("classification", "multi-label", "nlu")


@dataclass
class Model:
    name: str
    # Gets the task, the names of the inputs and the requests.
    predict: Callable[[Any, str, list[str], list[Request]], list[Reply]]
    subject: Any
    batch_size: int
    # The keys of [model] that follow from the subject.
    keys: dict[str, Any]
    label_names: Sequence[Any]
    frame: FittedFrame | None = None

    def describe(self) -> dict[str, Any]:
        keys = {"name": self.name, **self.keys}
        return {
            "BatchSize": self.batch_size,
            "Set": [setting(f"model.{key}", value) for key, value in keys.items()],
        }

    def answer(self, about: dict[str, Any], requests: list[Request]) -> list[Reply]:
        if not about["name"]:
            raise SuiteError(
                'only [model] can have type = "python"; a judge or a helper needs another type'
            )
        replies = self.predict(self.subject, about["task"], about["inputs"], requests)
        if self.label_names and about["task"] in _TASKS_OF_LABELS:
            # Only a function is free to write a set as flags or scores.
            takes_flags = about["task"] == "multi-label" and self.predict is _call
            namer = Namer(self.label_names, takes_flags)
            return [namer.reply(reply) for reply in replies]
        return replies


def adapt(model: Any, label_names: Sequence[Any], data: Any) -> Model:
    if is_a(model, "transformers.pipelines.base", "Pipeline"):
        name = model.model.name_or_path or type(model).__name__
        return Model(
            name,
            _transformers.predict,
            model,
            128,
            _transformers.keys(model),
            label_names,
        )
    name = getattr(model, "__name__", type(model).__name__)
    if hasattr(model, "predict") and hasattr(model, "fit"):
        columns = list(getattr(model, "feature_names_in_", ()))
        frame = FittedFrame(columns, data) if columns else None
        keys = {"columns": frame.wanted()} if frame else {}
        predict = partial(_sklearn.predict, frame)
        return Model(name, predict, model, 1024, keys, label_names, frame)
    if callable(model):
        return Model(name, _call, model, 256, {}, label_names)
    raise SuiteError(
        f"model is of type {type(model).__name__}: pass a function of a list of inputs, a scikit-learn estimator "
        "or a transformers pipeline, or describe it under the suite's [model]"
    )


def _call(
    function: Callable[[list[Any]], Any],
    task: str,
    _inputs: list[str],
    requests: list[Request],
) -> list[Reply]:
    answers = function([_input(request) for request in requests])
    if inspect.iscoroutine(answers):
        answers.close()
        raise TypeError(
            "the model is async: wrap it, as in lambda inputs: asyncio.run(model(inputs))"
        )
    if hasattr(answers, "tolist"):
        answers = answers.tolist()
    if not _has_answers_in_order(answers):
        raise TypeError(
            f"the model gets a list of inputs and must return a list, not {type(answers).__name__}"
        )
    replies = [_reply(answer, task) for answer in answers]
    if len(replies) != len(requests):
        raise ValueError(
            f"the model got {len(requests)} inputs and returned {len(replies)} answers"
        )
    return replies


def _has_answers_in_order(answers: object) -> bool:
    """A set has no order, and a frame yields its columns."""
    if isinstance(answers, str | bytes | Mapping | AbstractSet):
        return False
    return isinstance(answers, Iterable) and not hasattr(answers, "columns")


def _input(request: Request) -> Any:
    """Return the text, the texts or the recording if there is nothing else, or else all the fields."""
    del request["id"]
    return next(iter(request.values())) if len(request) == 1 else request


def _reply(answer: Any, task: str) -> Reply:
    if isinstance(answer, Exception):
        return {"error": f"{type(answer).__name__}: {answer}"}
    if not isinstance(answer, Mapping):
        return {"output": answer}
    if not _REPLY_KEYS.isdisjoint(answer):
        reply = dict(answer)
        if "scores" in reply:
            reply.setdefault("output", None)
        if isinstance(
            reply.get("scores"), Mapping
        ):  # JSON takes no NumPy integer as a key.
            reply["scores"] = {
                _item(label): score for label, score in reply["scores"].items()
            }
        return reply
    if task in _TASKS_OF_LABELS and answer.keys() == {"label", "score"}:
        return {"output": answer["label"], "meta": {"score": answer["score"]}}
    return {"output": answer}


def _item(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value
