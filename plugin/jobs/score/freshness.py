"""Whether a run still matches the data, and which of its leads still stand."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import msgspec

from tiefinder.graph.publish.lead_table import Leads, where
from tiefinder.graph.publish.losses import Losses
from tiefinder.graph.publish.withdrawal import withdrawn_leads
from tiefinder.graph.pull.facts import count_facts
from tiefinder.graph.pull.links import count_relationships
from tiefinder.graph.results.muted import last_muting
from tiefinder.graph.results.run_leads import count_leads
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.stored.aliases import last_regrouping
from tiefinder.graph.stored.series import snapshot_places
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.context import Context
from tiefinder.settings import Settings

# The last comparison of each job's model with the graph, and the run and counts that it holds for.
_compared: dict[tuple[Path, str], tuple[object, Losses]] = {}


def out_of_date(context: Context) -> dict[str, str]:
    """A sentence for each published run that is, by its id."""
    state, runs = GraphState(context), current_runs(stored_runs(context.store.read)).values()
    return {run.id: text for run in runs if (text := state.out_of_date(run))}


class GraphState:
    """What can be told of the graph as it is now without reading it."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @cached_property
    def counts(self) -> list[int]:
        """Of people, of the relationships from and to them, and of any links that a mapping names."""
        store, layout, catalogue = self.context.store, self.context.layout, read_catalogue(self.context.store)
        links = [] if layout.own else list(filter(layout.is_link, catalogue.types))
        return [
            *count_facts(store, layout, catalogue),
            *([count_relationships(store, links)] if links else []),
        ]

    def stamp(self, run: RunRecord) -> RunRecord:
        """The run, with all that is needed to tell later whether the data has changed."""
        digests = {name: source.digest for name, source in self._sources.items()}
        return msgspec.structs.replace(
            run,
            sources=digests,
            readings=self._readings,
            counts=self.counts,
            regrouped=self._regrouped,
            muted=self._muted,
        )

    def out_of_date(self, run: RunRecord) -> str | None:
        if (changes := self.changes(run)) is None:
            return None
        count = withdrawn_leads(self.context.store.read, run.job) if run.outcome == "published" else 0
        gone = "removed" if run.muted == self._muted else "removed or muted"
        withdrawn = f" {count:,} of its leads rested on what was {gone}, and are withdrawn." if count else ""
        command = "tiefinder score" + ("" if run.predicted != [run.job] else f" --kind {run.job}")
        if ahead := run.options.get("next"):
            command += f" --next {ahead.replace(' ', '')}" + f" --kind {run.options['kind']}" * bool(
                run.options["kind"]
            )
        return f"Job {run.job} is out of date: since its run, {changes}.{withdrawn} Run `{command}` again."

    def changes(self, run: RunRecord) -> str | None:
        changes = self._changed_sources(run)
        if not changes and run.regrouped != self._regrouped:
            changes.append("records were merged or parted")
        if run.muted != self._muted:
            changes.append("something was muted or unmuted")
        # A preview counts derived ties as they were last stored, which says nothing of the data.
        counted = run.counts and (run.outcome == "published" or not self.context.layout.own)
        if not changes and ((counted and run.counts != self.counts) or self._has_shrunk(run)):
            changes.append("the graph has changed")
        if _effective(msgspec.convert(run.settings, Settings)) != _effective(self.context.settings):
            changes.append("the settings have changed")
        more = [f"{len(changes) - 3:,} more things have changed"] if len(changes) > 4 else changes[3:]
        return " and ".join([*changes[:3], *more]) or None

    def standing(self, leads: Leads, runs: Mapping[str, RunRecord]) -> Leads:
        for job, run in runs.items():
            if losses := self.unseen_losses(run):
                leads = where(leads, ~(losses.undermine(leads) & (leads["job"] == job)))
        return leads

    def unseen_losses(self, run: RunRecord) -> Losses:
        """What left the graph with no lead being withdrawn, as by the user's own hand.

        Finding that takes the model and a pull, so it is done only on a sign that something has gone.
        """
        is_covered = bool(run.counts) and run.outcome == "published"
        changed = self._changed_sources(run)
        suspect = not is_covered if changed else self._has_shrunk(run)
        if not suspect or (is_covered and withdrawn_leads(self.context.store.read, run.job) is not None):
            return Losses()
        from tiefinder.jobs.score.recall import compare_with_graph

        job, basis = (self.context.home.folder, run.job), (run.id, self.counts, self._leads, changed)
        if _compared.get(job, (None,))[0] != basis:
            _compared[job] = basis, compare_with_graph(self.context, run)
        return _compared[job][1]

    def _changed_sources(self, run: RunRecord) -> list[str]:
        changes = [f"{name} was removed" for name in run.sources if name not in self._sources]
        for name, source in self._sources.items():
            reading = run.readings.get(name, self._readings[name])
            if name not in run.sources:
                changes.append(f"{name} was loaded")
            elif (run.sources[name], reading, True) != (source.digest, self._readings[name], source.complete):
                changes.append(f"{name} has changed")
        return changes

    def _has_shrunk(self, run: RunRecord) -> bool:
        if any(now < then for now, then in zip(self.counts, run.counts or [run.people], strict=False)):
            return True
        # Someone who is deleted takes their leads with them, even if a newcomer makes up the numbers.
        return run.outcome == "published" and self._leads[0] < self._leads[1]

    @cached_property
    def _leads(self) -> tuple[int, int]:
        """How many the graph has, and how many it should."""
        store = self.context.store
        runs = current_runs(stored_runs(store.read)).values()
        published = sum(run.leads - (withdrawn_leads(store.read, run.job) or 0) for run in runs)
        return count_leads(store, self.context.layout), published

    @cached_property
    def _regrouped(self) -> str:
        return last_regrouping(self.context.store.read)

    @cached_property
    def _muted(self) -> str:
        return last_muting(self.context.store.read)

    @cached_property
    def _sources(self) -> dict[str, Source]:
        return self.context.sources()

    @cached_property
    def _readings(self) -> dict[str, str]:
        """All beside its file that decides what a source states. A DataFrame has only its time of loading."""
        places = snapshot_places(self._sources.values())
        return {
            name: msgspec.json.encode(
                [
                    msgspec.structs.replace(source.options, mapping=None),
                    source.namespace,
                    places.get(name),
                    "" if source.path else source.loaded,
                ]
            ).decode()
            for name, source in self._sources.items()
        }


def _effective(settings: Settings) -> object:
    graph = settings.graph and msgspec.structs.replace(settings.graph, write=True)
    return settings.ties, settings.kinds, settings.model, graph
