"""Asks a transformers pipeline."""

import wave
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ._errors import SuiteError

Request = dict[str, Any]
Reply = dict[str, Any]

_BATCH_SIZE = 16


def keys(pipeline: Any) -> dict[str, Any]:
    _asker(pipeline)
    rate = getattr(pipeline.feature_extractor, "sampling_rate", None)
    return {"sample_rate": rate} if rate else {}


def predict(
    pipeline: Any, task: str, _inputs: list[str], requests: list[Request]
) -> list[Reply]:
    # Texts of a like length need little padding.
    order = sorted(
        range(len(requests)), key=lambda i: len(str(requests[i].get("input")))
    )
    replies = dict(
        zip(
            order,
            _asker(pipeline)(pipeline, task, [requests[i] for i in order]),
            strict=True,
        )
    )
    return [replies[i] for i in range(len(requests))]


def _asker(pipeline: Any) -> Callable[[Any, str, list[Request]], list[Reply]]:
    askers = {
        "TextClassificationPipeline": _classify,
        "ZeroShotClassificationPipeline": _classify_zero_shot,
        "TokenClassificationPipeline": _tag,
        "TextGenerationPipeline": _generate,
        "AutomaticSpeechRecognitionPipeline": _transcribe,
    }
    for kind in type(pipeline).__mro__:
        if kind.__name__ in askers:
            return askers[kind.__name__]
    raise SuiteError(
        f"jostle cannot read the answers of a {type(pipeline).__name__}: call it in a function of your own"
    )


def _with_defaults(pipeline: Any, **defaults: Any) -> dict[str, Any]:
    """Leave out what the pipeline was made with, since an argument of the call would replace that."""
    own = {
        **pipeline._preprocess_params,
        **pipeline._forward_params,
        **pipeline._postprocess_params,
    }
    return {name: value for name, value in defaults.items() if name not in own}


def _batching(pipeline: Any) -> dict[str, int]:
    can_pad = (
        pipeline.tokenizer.pad_token_id is not None
        and pipeline.model.config.pad_token_id is not None
    )
    return (
        {"batch_size": _BATCH_SIZE} if can_pad and pipeline._batch_size is None else {}
    )


def _classify(pipeline: Any, task: str, requests: list[Request]) -> list[Reply]:
    inputs = [_text_or_pair(request["input"]) for request in requests]
    options = _with_defaults(pipeline, truncation=True) | _batching(pipeline)
    if task == "multi-label":
        options |= _each_label_alone(pipeline)
    results = pipeline(inputs, top_k=None, **options)
    if task == "similarity":
        return [{"output": score["score"]} for (score,) in results]
    return [
        _ranked(task, {found["label"]: found["score"] for found in result})
        for result in results
    ]


def _each_label_alone(pipeline: Any) -> dict[str, Any]:
    """A softmax, which is the default, lets no two labels reach the cutoff."""
    problem = pipeline.model.config.problem_type
    if problem == "single_label_classification":
        raise SuiteError(
            'the model was trained to give exactly one label: set task = "classification"'
        )
    if problem == "regression":
        return {}
    return _with_defaults(pipeline, function_to_apply="sigmoid")


def _text_or_pair(given: str | list[str]) -> str | dict[str, str]:
    if isinstance(given, str):
        return given
    if len(given) > 2:
        raise SuiteError(
            f"a pipeline takes a text or a pair, and the data has {len(given)} inputs: add a prompt"
        )
    return {"text": given[0], "text_pair": given[1]}


def _ranked(task: str, scores: dict[str, float]) -> Reply:
    """For several labels, the suite's cutoff picks among the scores."""
    return {
        "output": None
        if task == "multi-label"
        else max(scores, key=scores.__getitem__),
        "scores": scores,
    }


def _classify_zero_shot(
    pipeline: Any, task: str, requests: list[Request]
) -> list[Reply]:
    options = _with_defaults(pipeline, multi_label=task == "multi-label")
    results = pipeline(_texts(requests), **options, **_batching(pipeline))
    results = [results] if isinstance(results, dict) else results
    return [
        _ranked(task, dict(zip(result["labels"], result["scores"], strict=True)))
        for result in results
    ]


def _tag(pipeline: Any, _task: str, requests: list[Request]) -> list[Reply]:
    options = _with_defaults(pipeline, aggregation_strategy="first") | _batching(
        pipeline
    )
    return [
        {"entities": [_entity(found) for found in result]}
        for result in pipeline(_texts(requests), **options)
    ]


def _entity(found: dict[str, Any]) -> dict[str, Any]:
    return {
        "label": found.get("entity_group") or found["entity"],
        "start": found["start"],
        "end": found["end"],
    }


def _generate(pipeline: Any, _task: str, requests: list[Request]) -> list[Reply]:
    if any("passages" in request or "options" in request for request in requests):
        raise SuiteError(
            "a pipeline takes no lists of passages or options: write them into the model's prompt"
        )
    # A pipeline samples unless it is told not to, and would then disagree with itself.
    options = _with_defaults(pipeline, do_sample=False)
    results = (
        pipeline(_prompt(pipeline, request), return_full_text=False, **options)
        for request in requests
    )
    return [{"output": result[0]["generated_text"]} for result in results]


def _prompt(pipeline: Any, request: Request) -> Any:
    (text,) = _texts([request])
    turns = request.get("messages") or [{"role": "user", "content": text}]
    if "system" in request:
        turns = [{"role": "system", "content": request["system"]}, *turns]
    is_chat = pipeline.tokenizer.chat_template is not None or len(turns) > 1
    return turns if is_chat else text


def _transcribe(pipeline: Any, _task: str, requests: list[Request]) -> list[Reply]:
    return [
        {"output": pipeline(_recording(request["audio"]))["text"].strip()}
        for request in requests
    ]


def _recording(path: str) -> dict[str, Any]:
    """Given a path, the pipeline would need ffmpeg."""
    with wave.open(path) as file:
        samples = import_module("numpy").frombuffer(
            file.readframes(file.getnframes()), "<i2"
        )
        return {
            "raw": samples.astype("float32") / 32768,
            "sampling_rate": file.getframerate(),
        }


def _texts(requests: list[Request]) -> list[str]:
    texts = [request["input"] for request in requests]
    if not all(isinstance(text, str) for text in texts):
        raise SuiteError(
            "this pipeline takes one text, and the data has several inputs: join them with a prompt"
        )
    return texts
