"""Models that point into their input: entity taggers and extractive question answering.

A text longer than the model takes is read in overlapping windows.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import torch

from .batching import Encoder
from .loading import Loader
from .settings import Predictor, Reply, SuiteError, Texts

QA_WINDOW_TOKENS = 384
MAX_ANSWER_TOKENS = 30
# The least that a window moves on by, and so the least room that a question must leave.
MIN_STEP_TOKENS = 32


@dataclass
class Window:
    tokens: Any  # a tokenizers.Encoding
    logits: torch.Tensor


def stride(encoder: Encoder) -> int:
    """Returns how many tokens a window shares with the one before."""
    return int(encoder.args.get("stride", encoder.args["max_length"] // 3))


def windows(
    encoder: Encoder,
    rows: list[Texts],
    run: Callable[[dict[str, torch.Tensor]], torch.Tensor],
) -> Iterator[tuple[int, list[Window]]]:
    """Runs the model over the last text of each row, and yields each row's windows in order."""
    encoding = encoder.tokenize(
        rows,
        truncation="only_second" if len(rows[0]) == 2 else True,
        stride=stride(encoder),
        return_overflowing_tokens=True,
    )
    owners = encoding["overflow_to_sample_mapping"]
    counts = Counter(owners)
    done: dict[int, dict[int, Window]] = defaultdict(dict)
    for group, tensors in encoder.batches(encoder.features(encoding)):
        for position, logits in zip(group, run(tensors).float().cpu(), strict=True):
            tokens, row = encoding.encodings[position], owners[position]
            done[row][position] = Window(tokens, logits[: len(tokens)])
            if len(done[row]) == counts[row]:
                yield row, [window for _, window in sorted(done.pop(row).items())]


def offset_encoder(loader: Loader, max_length: int | None = None) -> Encoder:
    encoder = loader.encoder(max_length)
    if not encoder.tokenizer.is_fast:
        raise SuiteError("its tokenizer gives no offsets: set tokenizer to a fast one")
    return encoder


def tagger(loader: Loader) -> Predictor:
    if len(loader.settings.inputs) != 1:
        raise SuiteError(
            f"it takes one text, and data.input names {loader.settings.inputs}"
        )
    labels = loader.labels()
    model, encoder = (
        loader.weights("AutoModelForTokenClassification"),
        offset_encoder(loader),
    )

    def run(tensors: dict[str, torch.Tensor]) -> Any:
        return model(**tensors, **loader.settings.model_inputs).logits

    def predict(requests: list[Texts]) -> Iterator[tuple[int, Reply]]:
        for index, parts in windows(encoder, requests, run):
            yield (
                index,
                {"entities": entities(tagged_words(requests[index][0], parts, labels))},
            )

    return predict


@dataclass
class Word:
    start: int
    end: int
    tag: str


def tagged_words(text: str, parts: list[Window], labels: list[str]) -> list[Word]:
    """Gives each word the tag of its first token, from the window where that is most central."""
    best: dict[tuple[int, int], tuple[int, int, str]] = {}
    for window in parts:
        tags = window.logits.argmax(-1).tolist()
        tokens = zip(window.tokens.offsets, window.tokens.word_ids, tags, strict=True)
        for position, ((start, end), word_id, tag) in enumerate(tokens):
            start = end - len(text[start:end].lstrip())
            margin = min(position, len(tags) - position)
            seen = best.get((start, end))
            if word_id is not None and start < end and (not seen or margin > seen[0]):
                best[start, end] = (margin, word_id, labels[tag])
    words: list[Word] = []
    last_id = None
    for (start, end), (_, word_id, tag) in sorted(best.items()):
        # SentencePiece leaves punctuation attached to its word.
        border = any(
            unicodedata.category(c)[0] == "P"
            for c in text[max(start - 1, 0) : start + 1]
        )
        if words and (start < words[-1].end or (word_id == last_id and not border)):
            words[-1].end = max(end, words[-1].end)
        else:
            words.append(Word(start, end, tag))
        last_id = word_id
    return words


def entities(words: list[Word]) -> list[Reply]:
    """Joins words by their tags, in any of the schemes IO, BIO, BIOES and BILOU."""
    found: list[Reply] = []
    open_label = None
    for word in words:
        prefixed = word.tag[1:2] == "-" and word.tag[0] in "BIESLU"
        prefix, label = (word.tag[0], word.tag[2:]) if prefixed else ("I", word.tag)
        if label == open_label and prefix in "IEL":
            found[-1]["end"] = word.end
        elif label != "O":
            found.append({"label": label, "start": word.start, "end": word.end})
        open_label = label if label != "O" and prefix in "BI" else None
    return found


def extractive(loader: Loader) -> Predictor:
    names = [name.lower() for name in loader.settings.inputs]
    if len(names) != 2:
        raise SuiteError(
            f"it takes a question and a context, and is given {names}: "
            'set input = ["question", "context"] in [data], and use no prompt'
        )
    context_first = "question" in names[1] or names[0] in ("context", "passage")
    model_inputs = dict(loader.settings.model_inputs)
    longest = model_inputs.pop("max_answer_len", MAX_ANSWER_TOKENS)
    may_abstain = model_inputs.pop("handle_impossible_answer", False)
    model = loader.weights("AutoModelForQuestionAnswering")
    encoder = offset_encoder(loader, QA_WINDOW_TOKENS)

    def run(tensors: dict[str, torch.Tensor]) -> torch.Tensor:
        output = model(**tensors, **model_inputs)
        return torch.stack([output.start_logits, output.end_logits], -1)

    def answer_windows(rows: list[Texts]) -> Iterator[tuple[int, list[Window]]]:
        usual = []
        for index, row in enumerate(rows):
            own = fitted(encoder, row, loader.positions())
            if own is encoder:
                usual.append(index)
            else:
                yield index, next(windows(own, [row], run))[1]
        if usual:
            for at, parts in windows(encoder, [rows[i] for i in usual], run):
                yield usual[at], parts

    def predict(requests: list[Texts]) -> Iterator[tuple[int, Reply]]:
        rows = [texts[::-1] for texts in requests] if context_first else requests
        for index, parts in answer_windows(rows):
            score, start, end = max(best_span(window, longest) for window in parts)
            if (
                may_abstain
                and min(float(window.logits[0].sum()) for window in parts) > score
            ):
                start = end
            yield index, {"output": rows[index][1][start:end].strip()}

    return predict


def fitted(encoder: Encoder, row: Texts, positions: int) -> Encoder:
    """Returns an encoder whose windows have room for the context beside the row's question."""
    tokenizer, size = encoder.tokenizer, encoder.args["max_length"]
    question = len(tokenizer.tokenize(row[0]))
    taken = question + tokenizer.num_special_tokens_to_add(pair=True)
    if size - taken >= stride(encoder) + MIN_STEP_TOKENS:
        return encoder
    context = len(tokenizer.tokenize(row[1]))
    if taken + context > size and size == QA_WINDOW_TOKENS:
        size = max(size, min(positions or size, tokenizer.model_max_length))
    room = size - taken
    if room < min(MIN_STEP_TOKENS, max(context, 1)):
        raise ValueError(
            f"the question has {question} tokens, which leaves no room for the "
            f"context in the model's window of {size}"
        )
    shared = min(stride(encoder), room // 2)
    return replace(encoder, args=encoder.args | {"max_length": size, "stride": shared})


def best_span(window: Window, longest: int) -> tuple[float, int, int]:
    """Returns the score and the offsets of the likeliest answer in the context."""
    inside = [
        i for i, sequence in enumerate(window.tokens.sequence_ids) if sequence == 1
    ]
    if not inside:
        return -torch.inf, 0, 0
    starts, ends = window.logits[inside].unbind(-1)
    scores = starts[:, None] + ends[None, :]
    allowed = torch.ones_like(scores, dtype=torch.bool).triu().tril(longest - 1)
    first, last = divmod(
        int(scores.masked_fill(~allowed, -torch.inf).argmax()), len(inside)
    )
    offsets = window.tokens.offsets
    return (
        float(scores[first, last]),
        offsets[inside[first]][0],
        offsets[inside[last]][1],
    )
