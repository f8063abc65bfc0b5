"""What `score` is asked to do."""

import msgspec

from tiefinder.errors import InputError


class ScoreOptions(msgspec.Struct, frozen=True, kw_only=True):
    kind: str | None = None
    all_kinds: bool = False
    top: int = 10
    limit: int = 100_000
    seed: int = 0
    method: str = "default"

    def __post_init__(self) -> None:
        if self.kind and self.all_kinds:
            raise InputError("Give either --kind or --all-kinds, not both.")
        if self.top < 1 or self.limit < 1:
            raise InputError("--top and --limit must be 1 or more.")
        if self.seed < 0:
            raise InputError("--seed must be 0 or more.")
        if self.method not in ("default", "paper"):
            raise InputError(f"--method takes default or paper, not {self.method!r}.")


DEFAULTS = ScoreOptions()
