"""`clean`: take away what tiefinder added, whatever the settings say now."""

from contextlib import suppress

from tiefinder.graph.client.lock import Lock
from tiefinder.graph.results.clean import leave, read_remains, remove_results
from tiefinder.graph.results.identities import stored_identities
from tiefinder.jobs.context import Context
from tiefinder.jobs.identity.merging import write_merges
from tiefinder.jobs.score.model_files import kept_runs, remove_models
from tiefinder.owning.charts import ChartFiles
from tiefinder.owning.layout import model_folders


def clean(context: Context, verdicts: bool) -> dict[str, int]:
    """How many leads, matches, derived ties, runs, verdicts and models went, and how many verdicts stay.

    It works with write = false too, but never writes to a database that holds nothing of tiefinder's.
    """
    removed = dict.fromkeys(("leads", "matches", "derived_ties", "runs", "verdicts"), 0)
    remains = read_remains(context.store)
    if remains.set_up or (verdicts and (remains.verdicts or remains.history)):
        with Lock(context.store, "a clean-up") as lock:
            merges = stored_identities(context.store.read, verdict="same") if verdicts else []
            if merges:
                write_merges(context, lock, "dropped", merges[::-1])
            removed = remove_results(lock, verdicts)
            removed["verdicts"] += len(merges)
            if verdicts and remains.history:
                removed["history"] = remains.history
            remains = read_remains(context.store)
            if not remains.loaded:
                leave(lock, keep_verdicts=remains.verdicts > 0)
    models = len(kept_runs(context.home.models))
    if folders := model_folders(context.home.models):
        remove_models(folders)
        with suppress(OSError):  # it holds something of the user's
            context.home.models.rmdir()
    # Like verdicts, charts are an analyst's own work.
    if verdicts and (charts := ChartFiles(context.home.folder).remove_all()):
        removed["charts"] = charts
    if remains.history:
        removed["history_kept"] = remains.history
    return {**removed, "models": models, "verdicts_kept": remains.verdicts}
