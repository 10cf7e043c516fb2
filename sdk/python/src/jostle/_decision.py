"""What a policy says of a record."""

from dataclasses import dataclass
from typing import Any, Literal

from ._errors import JostleError


@dataclass(slots=True)
class Span:
    """What a rule matched: `record[column][start:end]`, before masking."""

    column: str
    start: int
    end: int


@dataclass(slots=True)
class Violation:
    """A test that a record did not pass. The verdict is "error" if the check broke."""

    test: str
    verdict: Literal["fail", "error"]
    severity: Literal["error", "warning"]
    action: Literal["block", "mask", "log"]
    message: str
    spans: list[Span]


@dataclass(slots=True)
class Decision:
    """What is to become of a record. It is true only if the record is allowed."""

    allow: bool
    violations: list[Violation]
    output: Any = None
    """The output after masking, or None if the record is blocked."""
    input: str | None = None
    """The input after masking, if a mask changed it."""
    error: str | None = None
    """Why the record could not be checked. It is then not allowed."""

    def __bool__(self) -> bool:
        return self.allow


class BlockedError(JostleError):
    """A streamed reply was blocked. The message has nothing of the reply."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        tests = [v.test for v in self.decision.violations if v.action == "block"]
        return f"the reply is blocked: {self.decision.error or ', '.join(tests)}"


def decision_from(answer: dict[str, Any]) -> Decision:
    for violation in answer["violations"]:
        violation["spans"] = [Span(**span) for span in violation["spans"]]
    answer["violations"] = [
        Violation(**violation) for violation in answer["violations"]
    ]
    return Decision(**answer)


def refusal(cause: object) -> Decision:
    return Decision(allow=False, violations=[], error=str(cause))
