"""How a round ended."""

from typing import Literal

import msgspec

from tiefinder.errors import TiefinderError
from tiefinder.progress import announce


class Round(msgspec.Struct, frozen=True):
    outcome: Literal["published", "skipped"]
    # The runs whose leads now stand.
    runs: list[str]
    # The sources that were loaded again.
    reloaded: list[str] = []
    # Whether the graph had to be read; if not, the transaction id and the files were enough.
    compared: bool = False
    # How many were published in this round.
    leads: int = 0

    def announce(self) -> None:
        announce(self.outcome, self._sentence(), **msgspec.structs.asdict(self))

    def _sentence(self) -> str:
        runs = f"run{'s' if len(self.runs) > 1 else ''} {', '.join(self.runs)}"
        reloaded = f" Reloaded {', '.join(self.reloaded)}." if self.reloaded else ""
        if self.outcome == "published":
            return f"Published {self.leads:,} leads as {runs}.{reloaded}"
        return (
            f"Skipped: nothing {'that matters ' if self.compared else ''}has changed since {runs}.{reloaded}"
        )


def announce_failure(error: Exception, opening: str) -> None:
    announce("failed", f"{opening}: {cause_of(error)}", outcome="failed", error=cause_of(error))


def cause_of(error: BaseException) -> str:
    """Our own messages stand alone; any other needs its type."""
    return str(error) if isinstance(error, TiefinderError) else f"{type(error).__name__}: {error}"
