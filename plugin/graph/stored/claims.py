"""Whom each key meant, for the keys that verdicts and aliases rest on. A claim outlives its person's node."""

from collections.abc import Iterable

import msgspec

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run


class Claim(msgspec.Struct, frozen=True):
    key: str
    # Empty where no source gave more than the id.
    names: list[str]
    # The names and digests of the sources that listed them.
    sources: list[str]


def stored_claims(run: Run) -> dict[str, Claim]:
    claims = [msgspec.convert(properties, Claim) for (properties,) in run(statement("load/claims"))]
    return {claim.key: claim for claim in claims}


def save_claims(run: Run, claims: Iterable[Claim]) -> None:
    """They replace all that are stored."""
    old, new = stored_claims(run), {claim.key: claim for claim in claims}
    dropped = [key for key, claim in old.items() if new.get(key) != claim]
    added = [msgspec.to_builtins(claim) for key, claim in new.items() if old.get(key) != claim]
    if dropped or added:
        run(statement("load/save_claims"), dropped=dropped, added=added)
