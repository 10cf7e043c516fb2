"""Saves tiny random models that come with a prompt or a language model, and prints their answers."""

import json
import sys
from pathlib import Path
from typing import Any

import torch
import transformers

library: Any = transformers
folder = Path(sys.argv[1])
words = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "summarize",
    "query",
    "a",
    "cat",
    "sat",
    "dog",
]
tokenizer = library.BertTokenizer(
    vocab={word: i for i, word in enumerate(words)}, mask_token="[UNK]"
)
size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
torch.manual_seed(1)


def save(name: str, model: Any, files: dict[str, Any]) -> Any:
    model.save_pretrained(folder / name)
    for file, content in files.items():
        (folder / name / file).write_text(json.dumps(content))
    return model.eval()


def cosine(name: str, with_prompt: bool) -> float:
    files = {
        "config_sentence_transformers.json": {
            "default_prompt_name": "q",
            "prompts": {"q": "query "},
        },
        "modules.json": [{"type": "models.Pooling", "path": "pool"}],
        "pool/config.json": {"pooling_mode": "mean", "include_prompt": with_prompt},
    }
    (folder / name / "pool").mkdir(parents=True)
    config = library.BertConfig(**size, vocab_size=len(words), initializer_range=0.5)
    model = save(name, library.BertModel(config), files)
    tokenizer.save_pretrained(folder / name)
    first, second = (
        model(**tokenizer(text, return_tensors="pt"))
        .last_hidden_state[0, 0 if with_prompt else 2 :]
        .mean(0)
        for text in ("query a cat sat", "query dog")
    )
    return torch.cosine_similarity(first, second, dim=0).item()


t5_config = library.T5Config(
    vocab_size=len(words),
    d_model=16,
    d_ff=16,
    num_layers=1,
    initializer_factor=5.0,
    decoder_start_token_id=0,
    task_specific_params={"summarization": {"prefix": "summarize "}},
)
t5 = save("t5", library.T5ForConditionalGeneration(t5_config), {})
tokenizer.save_pretrained(folder / "t5")


def summary(text: str) -> str:
    ids = tokenizer(text, return_tensors="pt").input_ids
    written = t5.generate(ids, max_new_tokens=6)[0]
    return str(tokenizer.decode(written, skip_special_tokens=True))


def transcript() -> str:
    letters = {c: i for i, c in enumerate(["<pad>", "<s>", "</s>", "<unk>", *"|ab"])}
    processor = {"processor_class": "Wav2Vec2ProcessorWithLM"}
    extractor = {"feature_extractor_type": "Wav2Vec2FeatureExtractor"}
    files = {"vocab.json": letters, "preprocessor_config.json": processor | extractor}
    config = library.Wav2Vec2Config(**size, vocab_size=len(letters), conv_dim=[4] * 7)
    model = library.Wav2Vec2ForCTC(config)
    model.lm_head.bias.data[letters["b"]] = 100
    save("lm", model, files)
    return "b"


answers = {
    "cosines": {"prompt-left-out": cosine("prompt-left-out", False)},
    "summary": summary("summarize a cat sat"),
    "unprimed": summary("a cat sat"),
    "transcript": transcript(),
}
print(json.dumps(answers))
