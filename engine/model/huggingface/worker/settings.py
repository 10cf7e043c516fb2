"""What jostle tells the worker, and what the worker gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

# The texts of one request, or the path of its recording.
Texts = list[str]
Reply = dict[str, Any]
# A predictor yields each request's index with its reply, in any order, as soon as it has one.
Predictor = Callable[[list[Texts]], Iterator[tuple[int, Reply]]]


class Chat(list[str]):
    """The texts of a request that has a system prompt or turns, which only a chat model reads."""

    def __init__(self, texts: Texts, system: str, turns: list[Reply]) -> None:
        super().__init__(texts)
        self.system, self.turns = system, turns


class SuiteError(Exception):
    """The suite asks for what this model cannot do. The message names the cure."""


@dataclass(frozen=True)
class Source:
    """A name on the hub or a local folder."""

    name: str
    revision: str | None = None


@dataclass(frozen=True)
class Settings:
    """The [model] table. An empty value stands for a key that it does not have."""

    task: str
    # Whether the suite has a prompt, which takes the place of the model's own.
    prompted: bool
    inputs: list[str]
    model: Source
    tokenizer: Source
    decoder: Source
    kind: str
    model_class: str
    tokenizer_args: dict[str, Any]
    model_inputs: dict[str, Any]
    label_ids: dict[str, int]
    label_tokens: dict[str, str | int]
    candidate_labels: list[str]
    system: str
    chat: bool
    device: str
    dtype: str
    trust_remote_code: bool
    allow_untrained: bool

    @staticmethod
    def parse(fields: dict[str, Any]) -> "Settings":
        sources = {
            key: Source(**fields[key]) for key in ("model", "tokenizer", "decoder")
        }
        return Settings(**{**fields, **sources})

    def hub_args(self, source: Source) -> dict[str, Any]:
        return {
            "revision": source.revision,
            "trust_remote_code": self.trust_remote_code,
        }
