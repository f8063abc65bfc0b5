"""A large first load into an empty local database, by Neo4j's offline importer."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tiefinder.errors import StoreError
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
    """Use the offline importer for the largest source. No names if that is not worth it, or not safe."""
    server = context.home.local
    largest = max(len(each.tables.relationships) for each in incoming)
    if server is None or largest < bulk.FEWEST_FACTS or any(each.tables.aliases for each in incoming):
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
        loads = sorted(plan.loads, key=lambda load: -load.source.facts)
        try:
            if not _replace_database(context, server, staging, loads):
                return []
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        with context.locked("a load") as lock:
            control.close()
            write_loads(lock, plan, imported=loads[0])
    return [load.source.name for load in plan.loads]


def _replace_database(context: Context, server: LocalServer, staging: Path, loads: Sequence[Load]) -> bool:
    """Import the first of the loads, unless the importer cannot or another command has written first."""
    first, facts = loads[0], loads[0].facts({})
    if not bulk.suits_importer(facts):
        return False
    staging.mkdir()
    sources = [load.source for load in loads]
    arguments = bulk.write_import_files(staging, sources, first.source.name, first.descriptions, facts)
    if server.home.has_database():
        with context.locked("a load") as lock:
            if not is_untouched(context.store):
                return False
            lock.abandon()
    notice("This is a large first load, so the local Neo4j gets it through its bulk importer.")
    context.store.close()
    try:
        server.import_files(arguments)
    except StoreError as error:  # the empty database is still there
        notice(f"The bulk importer failed, so the load goes the slower way. {error}")
        return False
    return True
