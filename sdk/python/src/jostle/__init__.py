"""Tests whether a model still behaves when its input gets messy, and whether its output keeps your rules."""

from ._errors import JostleError, SuiteError
from ._perturb import perturb
from ._result import Result
from ._run import run

__all__ = ["JostleError", "Result", "SuiteError", "perturb", "run"]
