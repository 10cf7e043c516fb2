"""Picks the way to run a model from the suite's task and the model's own configuration."""

from collections.abc import Callable
from typing import Any

import torch
import transformers

from . import classify, embed, generate, spans, speech
from .loading import Loader
from .settings import Predictor, Settings, SuiteError

KINDS: dict[str, Callable[[Loader], Predictor]] = {
    "classifier": classify.classifier,
    "zero-shot": classify.zero_shot,
    "tagger": spans.tagger,
    "extractive": spans.extractive,
    "embedding": embed.embedder,
    "seq2seq": generate.seq2seq,
    "causal": generate.causal,
    "encoder-decoder": generate.encoder_decoder,
    "shared": generate.shared,
    "speech": speech.recogniser,
}

HEADS = {
    "ForSequenceClassification": "classifier",
    "ForTokenClassification": "tagger",
    "ForQuestionAnswering": "extractive",
}
GENERATORS = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration", "MTModel")


def build(settings: Settings) -> tuple[Predictor, list[str]]:
    library: Any = transformers
    library.logging.set_verbosity_error()
    library.logging.disable_progress_bar()
    torch.manual_seed(0)
    loader = Loader(settings)
    predictor = KINDS[settings.kind or infer(settings, loader.config)](loader)
    if settings.model_inputs.get("do_sample"):
        torch.seed()
    return torch.inference_mode()(predictor), loader.notes


def infer(settings: Settings, config: Any) -> str:
    architecture = settings.model_class or "".join((config.architectures or [])[:1])
    head = next(
        (kind for ending, kind in HEADS.items() if architecture.endswith(ending)), ""
    )
    generator = "seq2seq" if config.is_encoder_decoder else "causal"
    if settings.task == "asr":
        return "speech"
    if settings.task == "ner":
        return "tagger"
    if settings.task == "embedding":
        return "embedding"
    if settings.task == "similarity":
        return "classifier" if head == "classifier" else "embedding"
    if settings.candidate_labels:
        return "zero-shot"
    if settings.label_tokens:
        return generator
    if head and (settings.task in ("generation", "nlu") or head == "extractive"):
        return head
    if not head and (architecture.endswith(GENERATORS) or config.is_encoder_decoder):
        return generator
    if settings.task in ("classification", "multi-label", "nlu"):
        return "classifier"
    if settings.task == "question-answering":
        return "extractive"
    raise SuiteError(
        f"it is a {architecture or config.model_type}, which does not write text: "
        "set the suite's task to what the model does, or set kind in [model]"
    )
