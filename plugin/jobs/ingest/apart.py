"""Keeping a load from merging two records that were marked different."""

from collections.abc import Mapping, Sequence

from tiefinder.errors import InputError
from tiefinder.graph.load.regrouping import Groups, marked_different, undo_command
from tiefinder.graph.results.identities import Identity, stored_identities
from tiefinder.graph.results.verdicts import followed
from tiefinder.graph.stored.aliases import alias_homes
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.following import Handover


def refuse_merging_different(
    context: Context, stored: Mapping[str, Source], coming: Sequence[Source], handover: Handover
) -> None:
    read, layout = context.store.read, context.layout
    if not stored_identities(read, verdict="different"):
        return
    verdicts = {followed(each, handover.moves, {}): each for each in stored_identities(read)}
    different = [each for each in verdicts if each.verdict == "different"]
    staying = {**stored, **{table.name: table for table in handover.tables}}
    for source in coming:
        staying.pop(source.name, None)
    merges = [(each.b_key, each.a_key) for each in verdicts if each.verdict == "same"]
    aliases = alias_homes(staying.values(), merges)

    def refusal(cause: str, broken: Identity) -> InputError:
        return InputError(
            f"{cause} would merge two records, though {marked_different(broken)}. Nothing was loaded. "
            f"If that verdict was wrong, first run {undo_command(layout, verdicts[broken])}."
        )

    if broken := next((each for each in different if len(each.nodes(aliases)) == 1), None):
        raise refusal(f"{', '.join(source.name for source in coming)}: the new keys", broken)
    groups = Groups(aliases, different)
    for source in coming:
        for row in source.aliases:
            if broken := groups.obstacle(*row):
                raise refusal(f"{source.name}: the row {','.join(map(layout.id_in, row))}", broken)
            groups.join(*row)
