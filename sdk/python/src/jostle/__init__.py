"""Tests whether a model still behaves when its input gets messy, and whether its output keeps your rules."""

from ._decision import BlockedError, Decision, Span, Violation
from ._errors import JostleError, SuiteError
from ._perturb import perturb
from ._policy import Policy, Rules
from ._result import Result
from ._run import run
from ._stream import StreamFilter

__all__ = [
    "BlockedError",
    "Decision",
    "JostleError",
    "Policy",
    "Result",
    "Rules",
    "Span",
    "StreamFilter",
    "SuiteError",
    "Violation",
    "perturb",
    "run",
]
