"""Asks a scikit-learn estimator, or one that has its interface."""

from typing import Any

from ._errors import SuiteError
from ._frame import FittedFrame
from ._json import as_list


def predict(
    frame: FittedFrame | None,
    estimator: Any,
    task: str,
    inputs: list[str],
    requests: list[dict[str, Any]],
) -> list[dict[str, Any]]:
    features = (
        frame.of(inputs, requests)
        if frame
        else [request["input"] for request in requests]
    )
    # A pipeline's time goes into its transformers, which predict and predict_proba would each run.
    while _is_plain_pipeline(estimator):
        *transformers, estimator = (step for _, step in estimator.steps)
        for transformer in transformers:
            if transformer not in (None, "passthrough"):
                features = transformer.transform(features)
    # As free text, two labels that share most of their words would agree.
    if task == "generation" and hasattr(estimator, "classes_"):
        raise SuiteError(
            'the estimator is a classifier: set task = "classification" in the suite'
        )
    outputs = as_list(estimator.predict(features))
    probabilities = (
        estimator.predict_proba(features)
        if hasattr(estimator, "predict_proba")
        else None
    )
    if task == "multi-label":
        return _label_sets(outputs, probabilities)
    if outputs and isinstance(outputs[0], list) and task == "classification":
        raise SuiteError(
            'the estimator gives several labels for a row: set task = "multi-label"'
        )
    if probabilities is None:
        return [{"output": output} for output in outputs]
    classes = as_list(estimator.classes_)
    return [
        {"output": output, "scores": dict(zip(classes, scores, strict=True))}
        for output, scores in zip(outputs, as_list(probabilities), strict=True)
    ]


def _is_plain_pipeline(estimator: object) -> bool:
    """A subclass, such as imbalanced-learn's, may treat its steps otherwise."""
    return (type(estimator).__module__, type(estimator).__name__) == (
        "sklearn.pipeline",
        "Pipeline",
    )


def _label_sets(indicators: list[Any], probabilities: Any) -> list[dict[str, Any]]:
    """Name each label by the number of its column."""
    if not all(isinstance(row, list) and set(row) <= {0, 1} for row in indicators):
        raise SuiteError(
            'for task = "multi-label", the estimator must predict a 0 or 1 for each label'
        )
    # Where there are two classes, bare numbers would be read as flags.
    replies: list[dict[str, Any]] = [
        {"output": [{"label": i} for i, is_set in enumerate(row) if is_set]}
        for row in indicators
    ]
    if probabilities is None:
        return replies
    if isinstance(probabilities, list):
        # One table for each label. That of a label which was never or always set in training has one column.
        columns = [
            table[:, 1].tolist()
            if table.shape[1] > 1
            else [float(row[i]) for row in indicators]
            for i, table in enumerate(probabilities)
        ]
        probabilities = zip(*columns, strict=True)
    for reply, scores in zip(replies, as_list(probabilities), strict=True):
        reply["scores"] = dict(enumerate(scores))
    return replies
