"""Puts names in the place of the class numbers that a model gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class Namer:
    names: Sequence[Any]
    # A list may be a flag or a score for each class.
    takes_flags: bool

    def reply(self, reply: dict[str, Any]) -> dict[str, Any]:
        if "output" in reply:
            reply["output"] = self._named(reply["output"])
        if isinstance(reply.get("scores"), Mapping):
            reply["scores"] = self._named(reply["scores"])
        return reply

    def _named(self, value: Any) -> Any:
        match _own(value):
            case int(number) if 0 <= number < len(self.names):
                return self.names[number]
            case {"label": label, **rest} if isinstance(_own(label), int):
                return {"label": self._named(label), **rest}
            case {**scores}:
                return {self._named(label): score for label, score in scores.items()}
            case [*items] if self.takes_flags and self._is_by_position(items):
                return self._by_position(items)
            case [*items] | set(items):
                return [self._named(item) for item in items]
            case other:
                return other

    def _is_by_position(self, items: list[Any]) -> bool:
        """Tell flags and scores from class numbers, as jostle does under `classes`."""
        numbers = [_own(item) for item in items]
        if not numbers or not all(isinstance(n, int | float) for n in numbers):
            return False
        if any(isinstance(n, bool | float) for n in numbers):
            return True
        has_repeats = len(set(numbers)) < len(numbers)
        return set(numbers) <= {0, 1} and (
            has_repeats or len(numbers) == len(self.names)
        )

    def _by_position(self, items: list[Any]) -> dict[Any, Any]:
        if len(items) != len(self.names):
            raise ValueError(
                f"the model gave {len(items)} flags or scores for {len(self.names)} label names"
            )
        return dict(zip(self.names, items, strict=True))


def _own(value: Any) -> Any:
    """Return an array or a scalar of NumPy or PyTorch as Python's own value."""
    return value.tolist() if hasattr(value, "tolist") else value
