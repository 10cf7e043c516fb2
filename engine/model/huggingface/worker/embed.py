"""Embeddings, or the cosine of two, pooled as sentence-transformers would."""

from collections.abc import Callable, Iterator

import torch

from .loading import Loader
from .settings import Predictor, Reply, SuiteError, Texts

# Each takes the states of one text's tokens.
POOLINGS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "cls": lambda states: states[0],
    "mean": lambda states: states.mean(0),
    "max": lambda states: states.amax(0),
    "lasttoken": lambda states: states[-1],
}
# Pairs between replies, so that a slow model shows progress within its timeout.
PAIRS_AT_ONCE = 256


def pooling(loader: Loader) -> tuple[str, bool]:
    """Returns how the tokens are pooled, and whether those of the prompt count."""
    mode, with_prompt = "mean", True
    for module in loader.json_file("modules.json") or []:
        step = module["type"].rpartition(".")[2]
        if step == "Pooling":
            config = loader.json_file(f"{module['path']}/config.json") or {}
            flags = [
                k.split("_")[2]
                for k, on in config.items()
                if "pooling_mode_" in k and on
            ]
            mode = str(config.get("pooling_mode") or "+".join(flags) or mode)
            step, with_prompt = f"{mode} pooling", config.get("include_prompt", True)
        if mode not in POOLINGS or not step.endswith(
            ("Transformer", " pooling", "Normalize")
        ):
            raise SuiteError(
                f"it has the step {step}, which only sentence-transformers can run: "
                'call that from a model with type = "command"'
            )
    return mode, with_prompt


def default_prompt(loader: Loader) -> str:
    config = loader.json_file("config_sentence_transformers.json") or {}
    name, prompts = config.get("default_prompt_name"), config.get("prompts") or {}
    if name and name not in prompts:
        raise SuiteError(f"its default_prompt_name {name!r} is none of its prompts")
    return str(prompts.get(name) or "")


def embedder(loader: Loader) -> Predictor:
    gives_vectors = loader.settings.task == "embedding"
    if len(loader.settings.inputs) != 2 and not gives_vectors:
        raise SuiteError(
            "a similarity takes two texts: name two in data.input, and use no prompt"
        )
    mode, with_prompt = pooling(loader)
    pool, prompt = POOLINGS[mode], default_prompt(loader)
    config = loader.json_file("sentence_bert_config.json") or {}
    model = loader.weights("AutoModel", unused="pooler.")
    if loader.config.is_encoder_decoder:
        model = model.get_encoder()
    encoder = loader.encoder(config.get("max_seq_length"))

    def prompted(text: str) -> list[str]:
        text = prompt + text
        return [text.lower() if config.get("do_lower_case") else text]

    skipped = 0
    if prompt:
        loader.notes.append(f"its default prompt {prompt!r} goes before each text")
    if prompt and not with_prompt:
        ids = encoder.encode([prompted("")])[0]["input_ids"]
        skipped = len(ids) - (ids[-1] in encoder.tokenizer.all_special_ids)

    def embed(texts: list[str]) -> dict[str, torch.Tensor]:
        prepared = [prompted(text) for text in texts]
        vectors = {}
        for group, tensors in encoder.batches(encoder.encode(prepared)):
            batch = model(
                **tensors, **loader.settings.model_inputs
            ).last_hidden_state.float()
            for index, states, mask in zip(
                group, batch, tensors["attention_mask"], strict=True
            ):
                vectors[texts[index]] = (
                    pool(states[mask.bool()][skipped:]).cpu().double()
                )
        return vectors

    def predict(requests: list[Texts]) -> Iterator[tuple[int, Reply]]:
        for offset in range(0, len(requests), PAIRS_AT_ONCE):
            pairs = requests[offset : offset + PAIRS_AT_ONCE]
            vectors = embed(
                list(dict.fromkeys(text for pair in pairs for text in pair))
            )
            for index, (first, second) in enumerate(pairs, offset):
                cosine = torch.cosine_similarity(vectors[first], vectors[second], dim=0)
                yield (
                    index,
                    {
                        "output": cosine.clamp(-1, 1).item(),
                        "meta": {"similarity": "cosine"},
                    },
                )

    def predict_vectors(requests: list[Texts]) -> Iterator[tuple[int, Reply]]:
        vectors = embed([text for (text,) in requests])
        for index, (text,) in enumerate(requests):
            yield index, {"output": vectors[text].tolist()}

    return predict_vectors if gives_vectors else predict
