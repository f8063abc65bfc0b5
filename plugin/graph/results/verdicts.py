"""The analyst's verdicts. They refer to keys, not nodes, so they outlive reloads, removals and merges."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.results.history import About, Entry, ended, pair_today, replace_entries, stored_entries
from tiefinder.graph.results.history import Pair as Pair


class Verdict(msgspec.Struct, frozen=True):
    a_key: str
    b_key: str
    # Kept, since the people may leave the graph.
    a_name: str
    b_name: str
    verdict: Literal["confirmed", "rejected", "unsure"]
    # The kind of tie that the lead proposed.
    kind: str
    by: str
    at: datetime
    note: str = ""
    # The lead as it was judged. A pair that had none lacks them, as does a verdict of schema 1.
    score: float | None = None
    why: str = ""
    job: str = ""


def stored_verdicts(run: Run, aliases: Mapping[str, str]) -> dict[Pair, Verdict]:
    """With the keys of today's nodes. Where merging makes two pairs one, the later verdict holds."""
    return {pair: verdict for _, pair, verdict in _all(run, aliases) if len(pair) == 2}


def stored_history(run: Run, aliases: Mapping[str, str], about: About) -> dict[Pair, list[Entry]]:
    """Each pair's earlier verdicts and notes, oldest first. Look a pair up by `pair_today`."""
    entries = [each for each in stored_entries(run) if each.about == about]
    if about == "tie" and aliases:
        latest: dict[Pair, Verdict] = {}
        for _, pair, verdict in _all(run, aliases):
            # A merge has made two pairs one.
            if len(pair) == 2 and pair in latest:
                entries.append(ended(latest[pair], about, verdict.by, verdict.at, undone=False))
            latest[pair] = verdict
    history: dict[Pair, list[Entry]] = {}
    for each in sorted(entries, key=lambda each: each.at):
        history.setdefault(pair_today(aliases, each.a_key, each.b_key), []).append(each)
    return history


def replace_verdict(
    run: Run, aliases: Mapping[str, str], pair: Pair, verdict: Verdict | None, by: str
) -> None:
    """None undoes. What it replaces goes into the pair's history."""
    old = {
        name: each for name, _, each in _all(run, {}) if pair_today(aliases, each.a_key, each.b_key) == pair
    }
    now = verdict.at if verdict else datetime.now(UTC)
    replace_entries(run, added=[ended(each, "tie", by, now, undone=not verdict) for each in old.values()])
    run(statement("results/verdicts/replace"), replaced=list(old), verdict=verdict and _properties(verdict))


def judged_names(run: Run) -> dict[str, str]:
    """The key of everyone who has a verdict or a history, as it is stored, and their name in the latest."""
    verdicts: list[Entry | Verdict] = [*stored_entries(run), *(verdict for _, _, verdict in _all(run, {}))]
    return {
        key: name for each in verdicts for key, name in ((each.a_key, each.a_name), (each.b_key, each.b_name))
    }


def rewrite_verdicts(run: Run, change: Callable[[Any], Any]) -> None:
    """`change` is given each `Verdict` and each `Entry` of the history, and deletes one by returning None."""
    entries = {old: new for old in stored_entries(run) if (new := change(old)) != old}
    replace_entries(run, entries, filter(None, entries.values()))
    # All that change go before any comes back, as keys may be swapped.
    changed = {name: new for name, _, old in _all(run, {}) if (new := change(old)) != old}
    run(statement("results/verdicts/replace"), replaced=list(changed), verdict=None)
    for each in filter(None, changed.values()):
        run(statement("results/verdicts/replace"), replaced=[], verdict=_properties(each))


def move_verdicts(run: Run, moves: Mapping[str, str], names: Mapping[str, str]) -> None:
    """Give verdicts the new keys of their people, and the names that go with those."""
    if moves or names:
        rewrite_verdicts(run, lambda each: followed(each, moves, names))


def followed(verdict: Any, moves: Mapping[str, str], names: Mapping[str, str]) -> Any:
    """A verdict of either sort, with its people's new keys and names."""
    a, b = (moves.get(key, key) for key in (verdict.a_key, verdict.b_key))
    a_name, b_name = names.get(a, verdict.a_name), names.get(b, verdict.b_name)
    return msgspec.structs.replace(verdict, a_key=a, b_key=b, a_name=a_name, b_name=b_name)


def mirror_verdicts(run: Run, aliases: Mapping[str, str]) -> None:
    """Make the CONFIRMED relationships match the verdicts."""
    confirmed = [each for each in stored_verdicts(run, aliases).values() if each.verdict == "confirmed"]
    run(statement("results/verdicts/mirror"), confirmed=[msgspec.structs.asdict(each) for each in confirmed])


def _properties(verdict: Verdict) -> dict[str, object]:
    pair = msgspec.json.encode(sorted((verdict.a_key, verdict.b_key))).decode()
    return msgspec.structs.asdict(verdict) | {"pair": pair}


def _all(run: Run, aliases: Mapping[str, str]) -> list[tuple[str, Pair, Verdict]]:
    found = []
    for (stored,) in run(statement("results/verdicts/all")):
        keys = {end: aliases.get(stored[end], stored[end]) for end in ("a_key", "b_key")}
        verdict = msgspec.convert(stored | keys | {"at": stored["at"].to_native()}, Verdict)
        found.append((stored["pair"], frozenset(keys.values()), verdict))
    return found
