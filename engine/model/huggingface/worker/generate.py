"""Models that write text, or that classify by the first token they would write."""

from collections.abc import Iterator
from typing import Any

import torch

from .classify import labelled
from .loading import Loader, library
from .settings import Chat, Predictor, Reply, SuiteError, Texts

DEFAULT_NEW_TOKENS = 256
MAX_BATCH_ROWS = 16


def seq2seq(loader: Loader) -> Predictor:
    return Generator(loader, loader.weights("AutoModelForSeq2SeqLM"))


def causal(loader: Loader) -> Predictor:
    loader.config.is_decoder = True  # BERT and its kin are encoders unless told
    return Generator(loader, loader.weights("AutoModelForCausalLM"))


def encoder_decoder(loader: Loader, share: bool = False) -> Predictor:
    """Loads a saved pair, or joins an encoder and a decoder that were trained apart."""
    if loader.config.is_encoder_decoder:
        return seq2seq(loader)
    settings = loader.settings
    decoder = library.AutoModelForCausalLM.from_pretrained(
        settings.decoder.name,
        is_decoder=True,
        add_cross_attention=True,
        **settings.hub_args(settings.decoder),
    ).float()
    encoder = library.AutoModel.from_pretrained(
        settings.model.name, **settings.hub_args(settings.model)
    ).float()
    if share:
        theirs = dict(decoder.base_model.named_parameters())
        for name, parameter in encoder.named_parameters():
            parameter.data = theirs.get(name, parameter).data
    model = loader.place(library.EncoderDecoderModel(encoder=encoder, decoder=decoder))
    loader.notes.append(
        "its encoder and decoder were not trained together, so expect noise"
    )
    return Generator(loader, model)


def shared(loader: Loader) -> Predictor:
    return encoder_decoder(loader, share=True)


def task_prefix(loader: Loader) -> str:
    """Returns what a model such as T5 was trained to see before the input of this task."""
    settings, config = loader.settings, loader.config
    if settings.prompted or not config.is_encoder_decoder:
        return ""
    tasks = getattr(config, "task_specific_params", None) or {}
    prefix = tasks.get(settings.task, {}).get("prefix", getattr(config, "prefix", ""))
    if not prefix or prefix.isspace():
        return ""
    loader.notes.append(f"its prefix {prefix!r} goes before each input")
    return str(prefix)


class Generator:
    def __init__(self, loader: Loader, model: Any) -> None:
        self.settings, self.model, self.encoder = (
            loader.settings,
            model,
            loader.encoder(),
        )
        self.prefix = task_prefix(loader)
        self.causal = not model.config.is_encoder_decoder
        self.tokenizer = tokenizer = self.encoder.tokenizer
        self.chat = self.causal and self.settings.chat and bool(tokenizer.chat_template)
        if self.settings.system and not self.chat:
            raise SuiteError(
                "system needs a chat model: put the text in [model.prompt] header"
            )
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
        self.label_ids = [
            self.token_id(token) for token in self.settings.label_tokens.values()
        ]
        if len(set(self.label_ids)) < len(self.label_ids):
            raise SuiteError("label_tokens gives two labels the same token")
        self.args = self.generation_args()
        if self.causal:
            # The end of a prompt says what to write, and the reply needs room of its own.
            tokenizer.truncation_side = self.settings.tokenizer_args.get(
                "truncation_side", "left"
            )
            limit, positions = self.encoder.args["max_length"], loader.positions()
            if positions:
                room = positions - self.args.get("max_new_tokens", 0)
                self.encoder.args["max_length"] = min(limit, max(room, positions // 2))
                if "max_new_tokens" in self.args:
                    room = positions - self.encoder.args["max_length"]
                    self.args["max_new_tokens"] = min(self.args["max_new_tokens"], room)

    def generation_args(self) -> dict[str, Any]:
        own, given = self.model.generation_config, self.settings.model_inputs
        args: dict[str, Any] = {
            "do_sample": False,
            "pad_token_id": self.tokenizer.pad_token_id,
        }
        if (
            not self.causal
            and own.decoder_start_token_id is None
            and own.bos_token_id is None
        ):
            args["decoder_start_token_id"] = self.tokenizer.cls_token_id
        # 20 is the library's own default, and a decoder's max_length counts its prompt.
        has_length = not self.causal and own.max_length not in (None, 20)
        if "max_length" not in given and not has_length:
            args["max_new_tokens"] = own.max_new_tokens or DEFAULT_NEW_TOKENS
        args |= given | {"return_dict_in_generate": True, "output_scores": False}
        args["num_return_sequences"] = 1
        if self.label_ids:
            # BART always opens with a fixed token, so its second is the one to read.
            steps = 1 if own.forced_bos_token_id is None else 2
            args |= {"max_new_tokens": steps, "num_beams": 1, "output_logits": True}
        return args

    def token_id(self, token: str | int) -> int:
        """Reads an id, a word that is one token, or an entry of the vocabulary such as ▁0."""
        if isinstance(token, int):
            ids = [token] if 0 <= token < len(self.tokenizer) else []
        else:
            ids = self.tokenizer.encode(token, add_special_tokens=False)
            if len(ids) != 1 or ids[0] == self.tokenizer.unk_token_id:
                ids = [
                    i
                    for entry, i in self.tokenizer.get_vocab().items()
                    if entry == token
                ]
        if not ids:
            raise SuiteError(
                f"label_tokens has {token!r}, which is not one token of its vocabulary; "
                f"it is split into {self.tokenizer.tokenize(str(token))}"
            )
        return int(ids[0])

    def prompt(self, texts: Texts) -> str:
        text = texts[0]
        if len(texts) > 1:
            text = "\n".join(
                f"{k}: {v}" for k, v in zip(self.settings.inputs, texts, strict=True)
            )
        if not self.chat:
            has_prefix = text.lower().startswith(self.prefix.strip().lower())
            return text if has_prefix else self.prefix + text
        chat = texts if isinstance(texts, Chat) else Chat(texts, "", [])
        messages = chat.turns or [{"role": "user", "content": text}]
        if system := chat.system or self.settings.system:
            messages = [{"role": "system", "content": system}, *messages]
        template = self.tokenizer.apply_chat_template
        return str(template(messages, add_generation_prompt=True, tokenize=False))

    def __call__(self, requests: list[Texts]) -> Iterator[tuple[int, Reply]]:
        args = {"add_special_tokens": False} if self.chat else {}
        features = self.encoder.encode(
            [[self.prompt(texts)] for texts in requests], **args
        )
        if any(not row["input_ids"] for row in features):
            raise ValueError(
                "the prompt is empty, so the model has nothing to continue"
            )
        side = "left" if self.causal else "right"
        # Rows share max_length, which counts a decoder's padding against its reply.
        max_rows = (
            1 if self.causal and "max_new_tokens" not in self.args else MAX_BATCH_ROWS
        )
        for group, tensors in self.encoder.batches(features, max_rows, side):
            tensors.pop("token_type_ids", None)
            output = self.model.generate(**tensors, **self.args)
            if self.label_ids:
                scores = output.logits[-1][:, self.label_ids].float().softmax(-1)
                replies = [
                    labelled(list(self.settings.label_tokens), row) for row in scores
                ]
            else:
                skipped = tensors["input_ids"].shape[1] if self.causal else 1
                replies = [
                    self.written(tokens[skipped:], len(features[index]["input_ids"]))
                    for index, tokens in zip(group, output.sequences, strict=True)
                ]
            yield from zip(group, replies, strict=True)

    def written(self, tokens: torch.Tensor, input_tokens: int) -> Reply:
        ends = self.args.get("eos_token_id", self.model.generation_config.eos_token_id)
        ends = ends if isinstance(ends, list) else [ends]
        stops = [n for n, token in enumerate(tokens.tolist(), 1) if token in ends]
        usage = {
            "input_tokens": input_tokens,
            "output_tokens": stops[0] if stops else len(tokens),
        }
        return {
            "output": self.tokenizer.decode(tokens, skip_special_tokens=True).strip(),
            "meta": {"finish_reason": "stop" if stops else "length", "usage": usage},
        }
