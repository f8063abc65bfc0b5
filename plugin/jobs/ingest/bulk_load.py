"""A large first load into an empty local database, by Neo4j's offline importer."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tiefinder.errors import StoreError
from tiefinder.graph.browse.name_index import await_name_index, begin_name_index, is_large
from tiefinder.graph.load import bulk_import as bulk
from tiefinder.graph.local.server import LocalServer
from tiefinder.graph.setup import is_untouched
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.loads import Joining, Load
from tiefinder.jobs.ingest.plan import plan_loads
from tiefinder.jobs.ingest.read import Incoming
from tiefinder.jobs.ingest.write import write_loads
from tiefinder.progress import notice


def import_in_bulk(context: Context, incoming: Sequence[Incoming], joining: Joining) -> list[str]:
    """Import all the sources that suit the importer. No names if that is not worth it, or not safe."""
    server = context.home.local
    size = sum(len(each.tables.relationships) + len(each.tables.entities) for each in incoming)
    if server is None or size < _fewest(server) or any(each.tables.aliases for each in incoming):
        return []
    context.home.remember()
    with ExitStack() as control:
        control.enter_context(server.control())
        staging = server.home.folder / "staging"
        shutil.rmtree(staging, ignore_errors=True)  # left by a load that was killed
        # A server that has never run holds nothing, and need not be started to say so.
        if server.home.has_database() and not is_untouched(context.store):
            return []
        plan = plan_loads(context, {}, incoming, joining)
        try:
            if not (imported := _replace_database(context, server, staging, plan.loads)):
                return []
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        # The importer wrote everyone's terms, so this index can fill while the one on keys does.
        if is_large(context.store, context.layout):
            begin_name_index(context.store)
        with context.locked("a load") as lock:
            control.close()
            write_loads(lock, context.layout, plan, imported)
            await_name_index(context.store)
    return [load.source.name for load in plan.loads]


def _fewest(server: LocalServer) -> float:
    return bulk.FEWEST_FACTS / (1 if server.home.has_database() else bulk.UNSTARTED_FACTOR)


def _replace_database(
    context: Context, server: LocalServer, staging: Path, loads: Sequence[Load]
) -> bulk.ImportFiles | None:
    """None if the importer can take too little of the loads, or another command has written first."""
    suited = {
        load.source.name: bulk.Imported(load.descriptions, facts)
        for load in loads
        if bulk.suits_importer(facts := load.facts({}))
    }
    if sum(len(each.descriptions) + len(each.facts.starts) for each in suited.values()) < _fewest(server):
        return None
    staging.mkdir()
    files = bulk.write_import_files(staging, [load.source for load in loads], suited)
    if server.home.has_database():
        with context.locked("a load") as lock:
            if not is_untouched(context.store):
                return None
            lock.abandon()
    notice("This is a large first load, so the local Neo4j gets it through its bulk importer.")
    context.store.close()
    try:
        server.import_files(files.arguments)
    except StoreError as error:  # the empty database is still there
        notice(f"The bulk importer failed, so the load goes the slower way. {error}")
        return None
    return files
