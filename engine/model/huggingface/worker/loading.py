"""Loads a model and its tokenizer as the suite says."""

import json
from pathlib import Path
from typing import Any

import torch
import transformers

from .batching import Encoder
from .cpu import use_onednn
from .settings import Settings, Source, SuiteError

# The library is loaded lazily and its factories are untyped.
library: Any = transformers

CALL_ARGS = (
    "truncation",
    "max_length",
    "add_special_tokens",
    "stride",
    "return_token_type_ids",
)
# The worker pads each batch to its own longest text, whatever the suite asks.
IGNORED_ARGS = ("padding", "pad_to_max_length", "return_tensors")
NO_LIMIT = 1_000_000


class Loader:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.notes: list[str] = []
        default_device = (
            "cuda" if not settings.device and torch.cuda.is_available() else "cpu"
        )
        self.device = torch.device(settings.device or default_device)
        self.config = library.AutoConfig.from_pretrained(
            settings.model.name, **settings.hub_args(settings.model)
        )

    def weights(self, auto_class: str, unused: str | None = None) -> Any:
        """Loads the model. Weights whose names have `unused` in them may be missing."""
        settings = self.settings
        factory = getattr(library, settings.model_class or auto_class, None)
        if not hasattr(factory, "from_pretrained") or factory is None:
            raise SuiteError(
                f"model_class {settings.model_class!r} is no class of transformers"
            )
        dtype = settings.dtype or ("float32" if self.device.type == "cpu" else "auto")
        model, info = factory.from_pretrained(
            settings.model.name,
            config=self.config,
            dtype=dtype if dtype == "auto" else getattr(torch, dtype),
            output_loading_info=True,
            **settings.hub_args(settings.model),
        )
        missing = sorted(
            key for key in info["missing_keys"] if not (unused and unused in key)
        )
        if missing:
            lack = f"it has no trained weights for {', '.join(missing[:3])}"
            if not settings.allow_untrained:
                raise SuiteError(
                    f"as a {type(model).__name__} {lack}, so its answers would be random. Use a "
                    "model that is fine-tuned for this task, or set allow_untrained = true"
                )
            self.notes.append(f"{lack}, so its answers mean nothing")
        return self.place(model)

    def place(self, model: Any) -> Any:
        model = model.to(self.device).eval()
        if self.device.type == "cpu":
            use_onednn(model)
        return model

    def encoder(self, max_length: int | None = None) -> Encoder:
        """Loads the tokenizer. `max_length` is a default below the model's own limit."""
        settings = self.settings
        args = {
            k: v for k, v in settings.tokenizer_args.items() if k not in IGNORED_ARGS
        }
        if "max_len" in args:
            args["max_length"] = args.pop("max_len")
        call_args = {key: args.pop(key) for key in CALL_ARGS if key in args}
        tokenizer = library.AutoTokenizer.from_pretrained(
            settings.tokenizer.name, **{**args, **settings.hub_args(settings.tokenizer)}
        )
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise SuiteError(
                f"{settings.tokenizer.name} has no tokenizer: save one there, or set tokenizer"
            )
        limits = (max_length, tokenizer.model_max_length, self.positions())
        limit = min(limit for limit in (*limits, NO_LIMIT) if limit)
        return Encoder(
            tokenizer,
            {"truncation": True, "max_length": limit, **call_args},
            self.device,
        )

    def positions(self) -> int:
        """Returns how many tokens the model takes, or 0 if it does not say."""
        count = max(getattr(self.config, "max_position_embeddings", None) or 0, 0)
        # RoBERTa and its kin number their positions from 2.
        return count - 2 if count % 128 == 2 else count

    def json_file(self, name: str, source: Source | None = None) -> Any:
        """Returns a JSON file of the model's, or None if it has none of that name."""
        source = source or self.settings.model
        path = library.utils.cached_file(
            source.name,
            name,
            revision=source.revision,
            _raise_exceptions_for_missing_entries=False,
        )
        return path and json.loads(Path(path).read_text(encoding="utf-8"))

    def labels(self) -> list[str]:
        """Returns the label of each of the model's outputs. Call it before `weights`."""
        ids = self.settings.label_ids
        if not ids:
            return [str(self.config.id2label[i]) for i in range(self.config.num_labels)]
        if self.settings.allow_untrained and "Classification" not in str(
            self.config.architectures
        ):
            self.config.num_labels = len(ids)
        count = self.config.num_labels
        if sorted(ids.values()) != list(range(count)):
            raise SuiteError(
                f"it has {count} outputs, {self.config.id2label}, so label_ids must use each "
                f"number from 0 to {count - 1} once, but is {ids}"
            )
        return sorted(ids, key=ids.__getitem__)
