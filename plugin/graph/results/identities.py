"""The analyst's verdicts on who is who. Like those on ties they refer to keys, so they outlive reloads."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Final, Literal

import msgspec

from tiefinder.cypher import statement
from tiefinder.graph.client.batches import batches
from tiefinder.graph.client.store import Run
from tiefinder.graph.results.verdicts import Pair, followed

_EPOCH = datetime.fromtimestamp(0, UTC)
# The verdict on one record, which stands as both `a` and `b`.
MUTED: Final = "muted"


class Identity(msgspec.Struct, frozen=True):
    # Of two that are the same, the node of `a` keeps its id and name, and that of `b` gives way.
    a_key: str
    b_key: str
    a_name: str
    b_name: str
    verdict: Literal["same", "different", "muted"]
    by: str
    # Merges take effect in this order.
    at: datetime
    note: str = ""
    # The `match --merge-above` that made it. Empty if someone judged this very pair.
    step: str = ""

    @property
    def pair(self) -> Pair:
        return frozenset((self.a_key, self.b_key))

    def nodes(self, aliases: Mapping[str, str]) -> Pair:
        """The keys of the nodes that hold the two records."""
        return frozenset(aliases.get(key, key) for key in self.pair)


def stored_identities(
    run: Run,
    *,
    among: Sequence[str] | None = None,
    verdict: str | None = None,
    step: str | None = None,
    with_mutes: bool = False,
) -> list[Identity]:
    """Oldest first, with the keys of the records that were judged. `among` keeps to those first keys."""
    verdicts = [verdict] if verdict else ["same", "different", *[MUTED] * with_mutes]
    columns = dict(run(statement("results/identities/all"), among=among, verdicts=verdicts, step=step)[0])
    columns["at"] = [_EPOCH + timedelta(microseconds=each) for each in columns["at"]]
    return list(map(Identity, *columns.values()))


def different_pairs(run: Run, aliases: Mapping[str, str]) -> set[Pair]:
    """The keys of today's nodes that must never be merged, nor proposed again."""
    return {each.nodes(aliases) for each in stored_identities(run, verdict="different")}


def named_records(identities: Iterable[Identity]) -> dict[str, str]:
    """The key of each record in these verdicts, and its name in the last."""
    ends = (((each.a_key, each.a_name), (each.b_key, each.b_name)) for each in identities)
    return {key: name for pair in ends for key, name in pair}


def replace_identities(run: Run, dropped: Iterable[Identity] = (), added: Iterable[Identity] = ()) -> None:
    """A pair has one verdict, the last that was added. Merges move nodes only within `regrouping`."""
    rows = {_name(each): msgspec.structs.asdict(each) | {"pair": _name(each)} for each in added}
    names, new = list({*map(_name, dropped), *rows}), list(rows.values())
    for part in batches("Recording verdicts", len(names)):
        run(statement("results/identities/replace"), dropped=names[part], added=[])
    for part in batches("Recording verdicts", len(new)):
        run(statement("results/identities/replace"), dropped=[], added=new[part])


def rewrite_identities(run: Run, change: Callable[[Identity], Identity | None]) -> None:
    """None deletes one, and so does giving both records of a pair one key."""
    changed = {old: new for old in stored_identities(run, with_mutes=True) if (new := change(old)) != old}
    kept = [each for each in changed.values() if each and (len(each.pair) == 2 or each.verdict == MUTED)]
    replace_identities(run, changed, kept)


def move_identities(run: Run, moves: Mapping[str, str], names: Mapping[str, str]) -> None:
    if moves or names:
        rewrite_identities(run, lambda each: followed(each, moves, names))


def _name(identity: Identity) -> str:
    return "muted " * (identity.verdict == MUTED) + msgspec.json.encode(sorted(identity.pair)).decode()
