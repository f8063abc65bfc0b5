"""Taking an erased person's name out of what sources say of others."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from tiefinder.graph.schema.keys import key_parts
from tiefinder.graph.stored.descriptions import Description
from tiefinder.graph.stored.erasures import Erased
from tiefinder.loaders.vocabulary import PERSON


class Mask:
    def __init__(self, erasures: Sequence[Erased]) -> None:
        self._mentions = [(each.mentions(), each.mark) for each in erasures]

    def value(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(self.value, value))
        if isinstance(value, str):
            for mentions, mark in self._mentions:
                value = mentions.replaced(value, mark)
        return value

    def description(self, said: Description) -> Description:
        """Another person keeps their name and id, even if these hold the erased one's."""
        values = [(name, self.value(value), *rest) for name, value, *rest in said.values]
        if PERSON in said.labels:
            return replace(said, values=values)
        return replace(said, key=self.key(said.key), name=self.value(said.name), values=values)

    def key(self, key: str) -> str:
        scope, id_, *owner = key_parts(key)
        return msgspec.json.encode([scope, self.value(id_), *owner]).decode()
