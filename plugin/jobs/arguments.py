"""The types of what a script passes to `Workspace`, which pydantic checks as Typer does a command line."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache, wraps
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

from tiefinder.deferred import np
from tiefinder.errors import InputError

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class _Also:
    """Other types that pass, once converted. As pydantic's BeforeValidator, which is slow to import."""

    types: Callable[[], Any]
    convert: Callable[[Any], Any]

    def __get_pydantic_core_schema__(self, source: Any, handler: Callable[[Any], Any]) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_before_validator_function(self._converted, handler(source))

    def _converted(self, value: Any) -> Any:
        # To Python, True is a number.
        return self.convert(value) if type(value) is not bool and isinstance(value, self.types()) else value


class _AsItIs:
    """Pydantic would put an iterator of its own in the place of a list."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Callable[[Any], Any]) -> Any:
        from pydantic_core import core_schema

        return core_schema.is_instance_schema(source)


# NumPy's numbers pass for Python's, and an id may be a number.
Flag = Annotated[bool, _Also(lambda: np.bool_, bool)]
Number = Annotated[int, _Also(lambda: Integral, int)]
Text = Annotated[str, _Also(lambda: Integral | date | os.PathLike, str)]
File = Annotated[str | Path, _Also(lambda: os.PathLike, Path)]
Several = Annotated[Iterable, _AsItIs()]


def checked(method: Method) -> Method:
    # A result's type may be imported only for type checkers, and pydantic would look it up.
    annotations = dict(method.__annotations__)
    del method.__annotations__["return"]

    takes_nothing = len(annotations) == 1

    @cache
    def validated() -> Callable[..., Any]:
        from pydantic import ConfigDict, validate_call

        return validate_call(config=ConfigDict(strict=True, arbitrary_types_allowed=True))(method)

    @wraps(method)
    def call(*values: Any, **named: Any) -> Any:
        if len(values) == 1 and not named and takes_nothing:
            return method(*values)
        from pydantic import ValidationError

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
