"""Speech recognition, with Whisper and its kin or with a CTC model such as wav2vec 2.0."""

import wave
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy
from huggingface_hub import snapshot_download

from .loading import Loader, library
from .settings import Predictor, Reply, SuiteError, Texts

SAMPLE_RATE = 16000
MAX_BATCH_CLIPS = 8
WITH_LM = "Wav2Vec2ProcessorWithLM"
PROCESSOR_CONFIGS = (
    "preprocessor_config.json",
    "processor_config.json",
    "tokenizer_config.json",
)


def read_clip(path: str) -> Any:
    with wave.open(path) as clip:
        frames = clip.readframes(clip.getnframes())
    return numpy.frombuffer(frames, dtype="<i2").astype(numpy.float32) / 32768


def load_processor(loader: Loader) -> tuple[Any, Any]:
    """Returns the processor, and the decoder of its language model or None."""
    source = loader.settings.tokenizer
    args = loader.settings.hub_args(source)
    configs = (loader.json_file(name, source) or {} for name in PROCESSOR_CONFIGS)
    if not any(config.get("processor_class") == WITH_LM for config in configs):
        return library.AutoProcessor.from_pretrained(source.name, **args), None
    # That class's own from_pretrained is broken in some releases of transformers.
    processor = library.Wav2Vec2Processor(
        library.AutoFeatureExtractor.from_pretrained(source.name, **args),
        library.AutoTokenizer.from_pretrained(source.name, **args),
    )
    if not (find_spec("pyctcdecode") and find_spec("kenlm")):
        loader.notes.append(
            "its language model is left out, so expect more word errors than it has "
            "in use; install pyctcdecode and kenlm to test with it"
        )
        return processor, None
    folder = source.name
    if not Path(folder).is_dir():
        wanted = ["alphabet.json", "language_model/*"]
        folder = snapshot_download(
            source.name, revision=source.revision, allow_patterns=wanted
        )
    decoders = import_module("pyctcdecode").BeamSearchDecoderCTC
    return processor, decoders.load_from_dir(folder)


def recogniser(loader: Loader) -> Predictor:
    settings, writes = loader.settings, loader.config.is_encoder_decoder
    auto_class = "AutoModelForSpeechSeq2Seq" if writes else "AutoModelForCTC"
    model = loader.weights(auto_class, unused="masked_spec_embed")
    processor, decoder = load_processor(loader)
    extractor = processor.feature_extractor
    if extractor.sampling_rate != SAMPLE_RATE:
        raise SuiteError(
            f"it wants {extractor.sampling_rate} Hz, and this adapter gives {SAMPLE_RATE}"
        )
    # Only Whisper pads every clip to one window, so that a batch changes no transcript.
    window = extractor.n_samples if loader.config.model_type == "whisper" else 0

    def transcribe(clips: list[Any]) -> list[str]:
        long = 0 < window < len(clips[0])
        args: dict[str, Any] = (
            {"truncation": False, "padding": "longest"} if long else {}
        )
        if window:
            args["return_attention_mask"] = True
        tensors = extractor(
            clips, sampling_rate=SAMPLE_RATE, return_tensors="pt", **args
        )
        tensors = tensors.to(loader.device, model.dtype)
        if not writes:
            logits = model(**tensors, **settings.model_inputs).logits
            if decoder:
                return [decoder.decode(row) for row in logits.float().cpu().numpy()]
            return list(processor.batch_decode(logits.argmax(-1)))
        given = {"return_timestamps": True} if long else {}
        tokens = model.generate(**tensors, **(given | settings.model_inputs))
        return list(processor.batch_decode(tokens, skip_special_tokens=True))

    def predict(requests: list[Texts]) -> Iterator[tuple[int, Reply]]:
        clips = [read_clip(path) for [path] in requests]
        short = [index for index, clip in enumerate(clips) if len(clip) <= window]
        groups = [
            short[i : i + MAX_BATCH_CLIPS]
            for i in range(0, len(short), MAX_BATCH_CLIPS)
        ]
        groups += [[index] for index, clip in enumerate(clips) if len(clip) > window]
        for group in groups:
            for index, text in zip(
                group, transcribe([clips[i] for i in group]), strict=True
            ):
                yield index, {"output": text.strip()}

    return predict
