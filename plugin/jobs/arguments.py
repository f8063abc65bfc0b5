"""Checks what a script passes to `Workspace`, as Typer does for the command line."""

import inspect
import os
from collections.abc import Callable, Iterable
from datetime import date
from functools import wraps
from numbers import Integral
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from tiefinder.errors import InputError

Method = TypeVar("Method", bound=Callable[..., Any])

# What else may stand for a value of each type: NumPy's numbers, an id that is a number, a column of names.
STAND_INS: tuple[tuple[type, Any, Callable[[Any], Any]], ...] = (
    (bool, np.bool_, bool),
    (int, Integral, int),
    (Path, os.PathLike, Path),
    (list, Iterable, list),
    (str, Integral | date | os.PathLike, str),
)


def checked(options: Callable[..., Any] | None = None) -> Callable[[Method], Method]:
    """Refuse unknown keywords and wrong types. The parameters of `options` are what `**` accepts."""

    def decorate(method: Method) -> Method:
        @wraps(method)
        def call(workspace: Any, /, *values: Any, **named: Any) -> Any:
            signature = _signature(method, options)
            try:
                bound = signature.bind(*values, **named)
            except TypeError as error:
                takes = ", ".join(signature.parameters) or "no arguments"
                raise InputError(f"{method.__name__}(): {error}. It takes {takes}.") from None
            for name, value in bound.arguments.items():
                bound.arguments[name] = _argument(method.__name__, signature.parameters[name], value)
            return method(workspace, *bound.args, **bound.kwargs)

        return cast(Method, call)

    return decorate


def _signature(method: Callable[..., Any], options: Callable[..., Any] | None) -> inspect.Signature:
    own = _parameters(method)
    named = {name: each for name, each in own.items() if each.kind != each.VAR_KEYWORD}
    more = {name: each for name, each in _parameters(options).items() if name not in own} if options else {}
    return inspect.Signature([*named.values(), *more.values()])


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    found = inspect.signature(function).parameters
    written = SimpleNamespace(
        __annotations__={n: each.annotation for n, each in found.items() if n != "self"}
    )
    # Not the result's type, which may be imported only for type checkers.
    hints = get_type_hints(written, vars(inspect.getmodule(function)))
    return {name: found[name].replace(annotation=hint) for name, hint in hints.items()}


def _argument(method: str, parameter: inspect.Parameter, value: Any) -> Any:
    hint = parameter.annotation
    types = [get_origin(each) or each for each in (get_args(hint) if isinstance(hint, UnionType) else [hint])]
    place = f"{method}(): {parameter.name}"
    if parameter.kind == parameter.VAR_POSITIONAL:
        return tuple(_as_one_of(types, each, place) for each in value)
    return _as_one_of(types, value, place)


def _as_one_of(types: list[type], value: Any, place: str) -> Any:
    # To Python, True is a number.
    if bool in types or not isinstance(value, bool):
        if isinstance(value, tuple(types)):
            return value
        for type_, stand_in, convert in STAND_INS:
            if type_ in types and isinstance(value, stand_in):
                return convert(value)
    wanted = " or ".join("None" if each is NoneType else each.__name__ for each in types)
    raise InputError(f"{place} must be {wanted}, not {type(value).__name__}.")
