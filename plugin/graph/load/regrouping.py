"""The one way in which records are merged and parted, whether an alias table says so or a verdict."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from tiefinder.cypher import statement
from tiefinder.errors import InputError
from tiefinder.graph.client.store import Run
from tiefinder.graph.publish.losses import Losses
from tiefinder.graph.publish.withdrawal import has_leads, withdraw
from tiefinder.graph.results.identities import Identity, different_pairs, stored_identities
from tiefinder.graph.results.set_aside import settling_matches
from tiefinder.graph.results.verdicts import mirror_verdicts
from tiefinder.graph.schema.layout import Layout
from tiefinder.graph.stored.aliases import note_regrouping, read_homes, rehome, stored_homes
from tiefinder.graph.stored.descriptions import name_of
from tiefinder.graph.stored.entities import find_entities
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.shell import command_line


class Groups:
    """Which records are one node, as merges are tried one after another."""

    def __init__(self, aliases: Mapping[str, str], different: Iterable[Identity]) -> None:
        self._parents = dict(aliases)
        self._apart: dict[str, list[Identity]] = {}
        for each in different:
            for home in each.nodes(aliases):
                self._apart.setdefault(home, []).append(each)

    def home(self, key: str) -> str:
        while key in self._parents:
            key = self._parents[key]
        return key

    def obstacle(self, a: str, b: str) -> Identity | None:
        """A verdict of different that merging these two would break."""
        homes = {self.home(a), self.home(b)}
        marked = min((self._apart.get(home, []) for home in homes), key=len)
        return next((each for each in marked if {*map(self.home, each.pair)} == homes), None)

    def join(self, giving_way: str, staying: str) -> None:
        old, new = self.home(giving_way), self.home(staying)
        if old != new:
            self._parents[old] = new
            if old in self._apart:
                self._apart.setdefault(new, []).extend(self._apart.pop(old))


def marked_different(verdict: Identity) -> str:
    return f"{verdict.by} marked {verdict.a_name} and {verdict.b_name} as different on {verdict.at:%Y-%m-%d}"


def undo_command(layout: Layout, verdict: Identity) -> str:
    ids = map(layout.id_in, (verdict.a_key, verdict.b_key))
    return f"`{command_line('tiefinder', 'review', 'undo', *ids)}`"


@contextmanager
def regrouping(run: Run, layout: Layout) -> Iterator[dict[str, str]]:
    """Within a transaction. The graph follows what the block changes in alias tables and verdicts.

    It gives the aliases as they were. Only a holder of the lock may change them.
    """
    # `review different` takes no lock, so this makes it and a merge wait for each other.
    run(statement("schema/hold_version"))
    old = stored_homes(run) if layout.own else {}
    was_different = different_pairs(run, old)
    yield old
    new = read_homes(run) if layout.own else {}
    marked = stored_identities(run, verdict="different")
    if broken := next((each for each in marked if len(each.nodes(new)) == 1), None):
        raise InputError(f"That would merge two records, though {marked_different(broken)}.")
    different = {each.nodes(new) for each in marked}
    moving = {key for key, _ in old.items() ^ new.items()}
    changed = {aliases.get(key, key) for key in moving for aliases in (old, new)}
    if not (homes := changed.union(*(different ^ was_different))):
        return
    if changed and has_leads(run):
        _withdraw(run, layout, changed, {old[key] for key in moving if key in old and key not in new})
    keys = homes | {key for aliases in (old, new) for key, home in aliases.items() if home in homes}
    with settling_matches(run, layout, sorted(keys), new, different):
        if changed:
            rehome(run, old, new)
            mirror_verdicts(run, new)
            note_regrouping(run, new)


def _withdraw(run: Run, layout: Layout, changed: set[str], parting: set[str]) -> None:
    """Their leads were scored on other records. A reason that cites a person who only gains still holds."""
    said = {key: each.descriptions for key, each in find_entities(run, sorted(changed), readers=1).items()}
    cited = (key for key in said if key in parting or not any(PERSON in each.labels for each in said[key]))
    losses = Losses(set(said), {key: name_of(key, said[key]) for key in cited})
    if losses:
        withdraw(run, losses, layout, only_theirs=not losses.names)
