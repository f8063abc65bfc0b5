"""The types of what a script passes to `Workspace`, which pydantic checks as Typer does a command line."""

import inspect
import os
from collections.abc import Callable
from datetime import date
from functools import cache, wraps
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import numpy as np
from pydantic import BeforeValidator, ConfigDict, ValidationError, validate_call

from tiefinder.errors import InputError

Method = TypeVar("Method", bound=Callable[..., Any])


def _also(types: Any, convert: Callable[[Any], Any]) -> BeforeValidator:
    # To Python, True is a number.
    return BeforeValidator(lambda it: convert(it) if isinstance(it, types) and type(it) is not bool else it)


# NumPy's numbers pass for Python's, and an id may be a number.
Flag = Annotated[bool, _also(np.bool_, bool)]
Number = Annotated[int, _also(Integral, int)]
Text = Annotated[str, _also(Integral | date | os.PathLike, str)]
File = Annotated[str | Path, _also(os.PathLike, Path)]

_STRICT = ConfigDict(strict=True, arbitrary_types_allowed=True)


def checked(method: Method) -> Method:
    # A result's type may be imported only for type checkers, and pydantic would look it up.
    annotations = dict(method.__annotations__)
    del method.__annotations__["return"]
    validated = cache(lambda: validate_call(config=_STRICT)(method))

    @wraps(method)
    def call(*values: Any, **named: Any) -> Any:
        try:
            return validated()(*values, **named)
        except ValidationError as error:
            takes, first = list(inspect.signature(method).parameters), error.errors()[0]
            place = first["loc"][0]
            name = takes[min(place, len(takes) - 1)] if isinstance(place, int) else place
            raise InputError(
                f"{method.__name__}(): {name}: {first['msg']}. It takes {', '.join(takes[1:]) or 'nothing'}."
            ) from None

    call.__annotations__ = annotations
    return cast(Method, call)
