"""Saves tiny random models into a folder, and prints what transformers itself answers with them."""

import json
import sys
from pathlib import Path
from typing import Any

import torch
import transformers

library: Any = transformers
folder, texts = Path(sys.argv[1]), json.loads(sys.argv[2])
words = sorted(
    {word for text in texts for word in text.split()} | {"yes", "no", "about"}
)
vocabulary = {
    word: i for i, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])
}
tokenizer = library.BertTokenizer(vocab=vocabulary, mask_token="[UNK]")
size = {"vocab_size": len(vocabulary), "initializer_range": 0.5, "pad_token_id": 0}
bert = size | {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
torch.manual_seed(1)


def save(name: str, model: Any) -> Any:
    model.save_pretrained(folder / name)
    tokenizer.save_pretrained(folder / name)
    return model.eval()


save("base", library.BertModel(library.BertConfig(**bert)))
labels = dict(enumerate(["contradiction", "neutral", "entailment"]))
nli_config = library.BertConfig(
    **bert, id2label=labels, label2id={v: k for k, v in labels.items()}
)
nli = save("nli", library.BertForSequenceClassification(nli_config))
gpt_config = library.GPT2Config(**size, n_embd=16, n_layer=1, n_head=2, eos_token_id=3)
gpt = save("gpt", library.GPT2LMHeadModel(gpt_config))

classify = library.pipeline("text-classification", nli, tokenizer=tokenizer, top_k=None)
zero_shot = library.pipeline("zero-shot-classification", nli, tokenizer=tokenizer)
answers: dict[str, list[dict[str, Any]]] = {
    "pair": [],
    "zero-shot": [],
    "several": [],
    "several zero-shot": [],
    "tokens": [],
    "text": [],
}
for text in texts:
    pair = classify({"text": text, "text_pair": texts[0]})
    answers["pair"].append({"scores": {each["label"]: each["score"] for each in pair}})
    ranked = zero_shot(text, ["yes", "no"], hypothesis_template="about {}")
    answers["zero-shot"].append(
        {"scores": dict(zip(ranked["labels"], ranked["scores"]))}
    )
    each = classify([text], function_to_apply="sigmoid")[0]
    answers["several"].append({"scores": {one["label"]: one["score"] for one in each}})
    ranked = zero_shot(text, ["yes", "no"], multi_label=True)
    answers["several zero-shot"].append(
        {"scores": dict(zip(ranked["labels"], ranked["scores"]))}
    )
    ids = tokenizer(text, return_tensors="pt").input_ids
    yes, no = (
        gpt(ids)
        .logits[0, -1, [vocabulary["yes"], vocabulary["no"]]]
        .softmax(-1)
        .tolist()
    )
    answers["tokens"].append({"scores": {"agree": yes, "differ": no}})
    written = gpt.generate(ids, max_new_tokens=5)[0, ids.shape[1] :]
    answers["text"].append(
        {"output": tokenizer.decode(written, skip_special_tokens=True)}
    )
print(json.dumps(answers))
