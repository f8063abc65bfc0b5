"""One round of `schedule`."""

from contextlib import suppress

from tiefinder.errors import InputError
from tiefinder.jobs.context import Context
from tiefinder.jobs.schedule.changed_files import changed_sources
from tiefinder.jobs.schedule.outcome import Round
from tiefinder.jobs.score.checkpoints import renew_if_untouched
from tiefinder.jobs.score.options import ScoreOptions


def run_round(context: Context, options: ScoreOptions) -> Round:
    """Bring the leads up to date, or find that they are. A failure raises, and leaves them as they were."""
    # A timer that runs in the wrong folder must not record its failure among another workspace's runs.
    if context.layout.own and not context.sources():
        raise context.nothing_loaded()
    context.prepare_to_write()
    # A file that cannot be read is met again below, where the failure is recorded.
    with suppress(InputError, OSError):
        if not changed_sources(context, context.sources()) and (kept := renew_if_untouched(context, options)):
            return Round("skipped", kept.runs)
    # Only now is the model imported, which takes longer than all of the above.
    from tiefinder.jobs.schedule.rescore import rescore

    return rescore(context, options)
