"""Offers plain functions as perturbations and checks, by the protocol of docs/command-plugins.md."""

import inspect
import random
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._errors import SuiteError

Function = Callable[..., Any]
Named = Mapping[str, Function] | Iterable[Function]

# A perturbation gets each of these that it has a parameter for.
_PROVIDED: dict[str, Callable[[dict[str, Any]], object]] = {
    "rng": lambda request: random.Random(request["seed"]),
    "seed": lambda request: request["seed"],
    "entities": lambda request: request["entities"],
}
_KINDS = {"str": "string", "bool": "bool", "int": "int", "float": "number"}


class Functions:
    def __init__(self, perturbations: Named = (), checks: Named = ()) -> None:
        self._perturbations: dict[str, _Perturbation] = {}
        self._checks: dict[str, Function] = {}
        for name, function in _by_name(perturbations):
            self.add_perturbation(function, name)
        for name, function in _by_name(checks):
            _require_unique(name, self._checks.setdefault(name, function), function)

    def __bool__(self) -> bool:
        return bool(self._perturbations or self._checks)

    def add_perturbation(self, function: Function, name: str = "") -> str:
        name = name or _name_of(function)
        _require_unique(
            name,
            self._perturbations.setdefault(name, _Perturbation(function)).function,
            function,
        )
        return name

    def answer(
        self, _about: object, requests: list[dict[str, Any]]
    ) -> list[dict[str, Any]]:
        return [self._reply(request) for request in requests]

    def _reply(self, request: dict[str, Any]) -> dict[str, Any]:
        if "perturb" in request:
            return self._perturbations[request["perturb"]].reply(request)
        if "check" in request:
            return {"output": self._checks[request["check"]](*request["args"])}
        perturbations = [
            {"name": name, "params": p.params}
            for name, p in self._perturbations.items()
        ]
        checks = [
            {"name": name, **_describe_check(check)}
            for name, check in self._checks.items()
        ]
        return {"output": {"perturbations": perturbations, "checks": checks}}


class _Perturbation:
    def __init__(self, function: Function) -> None:
        self.function = function
        further = [
            p for p in _parameters(function)[1:] if p.kind is not p.POSITIONAL_ONLY
        ]
        self._provided = {
            p.name: _PROVIDED[p.name] for p in further if p.name in _PROVIDED
        }
        self.params = [
            {
                "name": p.name,
                "kind": _kind(p.annotation, p.default),
                "required": p.default is p.empty,
            }
            for p in further
            if p.name not in _PROVIDED
        ]

    def reply(self, request: dict[str, Any]) -> dict[str, Any]:
        given = {
            name: value
            for name, value in request["params"].items()
            if value is not None
        }
        provided = {name: provide(request) for name, provide in self._provided.items()}
        changed = self.function(request["input"], **given, **provided)
        if isinstance(changed, str):
            return {"output": changed}
        if not isinstance(changed, Iterable):
            raise TypeError(
                f"{request['perturb']} returned {changed!r}, not a text or a list of (start, end, text)"
            )
        return {"sites": [_site(site) for site in changed]}


def _site(site: Any) -> Any:
    match site:
        case (start, end, str(text)):
            return {"start": start, "end": end, "text": text}
        case [*edits]:
            return [_site(edit) for edit in edits]
        case {}:
            return site
    raise TypeError(
        f"a perturbation's site is (start, end, text) or a list of those, not {site!r}"
    )


def _describe_check(function: Function) -> dict[str, Any]:
    needed = [p for p in _parameters(function) if p.default is p.empty]
    returned = inspect.signature(function).return_annotation
    return {"args": [_kind(p.annotation) for p in needed], "result": _kind(returned)}


def _parameters(function: Function) -> list[inspect.Parameter]:
    declared = inspect.signature(function).parameters.values()
    return [p for p in declared if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def _kind(annotation: object, default: object = None) -> str:
    if annotation is inspect.Parameter.empty and isinstance(default, float):
        return "number"  # Only a number can be swept.
    return _KINDS.get(getattr(annotation, "__name__", str(annotation)), "any")


def _by_name(functions: Named) -> Iterable[tuple[str, Function]]:
    if isinstance(functions, Mapping):
        return functions.items()
    return [(_name_of(function), function) for function in functions]


def _name_of(function: Function) -> str:
    name: str = getattr(function, "__name__", "")
    if not name.isidentifier():
        raise SuiteError(
            f"{function!r} has no name for the suite to use: pass it in a dict, as {{'NAME': function}}"
        )
    return name


def _require_unique(name: str, first: Function, second: Function) -> None:
    if first != second:
        raise SuiteError(
            f"two functions are named {name}: pass them in a dict, under other names"
        )
