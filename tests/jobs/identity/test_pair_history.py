"""What a pair keeps of its earlier verdicts and its notes."""

import logging

import pytest
from support.faults import publish_made_up
from support.graphs import circles, one, table

from tiefinder import InputError
from tiefinder.jobs.desk.matches import judge_match
from tiefinder.jobs.desk.notes import pair_record, save_note, taking_note
from tiefinder.jobs.desk.queue import Filters
from tiefinder.jobs.desk.saving import Shown
from tiefinder.jobs.desk.session import Session
from tiefinder.jobs.leads.review import scored_verdicts


def test_no_verdict_or_note_is_lost_but_by_erase_and_clean(workspace, tmp_path, cli, caplog):
    people = [("q1", "Quillon Hiddenbrook"), ("twin", "A Twin")]
    workspace.ingest(
        table(tmp_path, "people.csv", people, "id,name"), table(tmp_path, "ties.csv", circles(count=2))
    )
    publish_made_up(workspace, 30, seed=1, why="Both know Quillon Hiddenbrook.")
    context, leads = workspace.context(), workspace.leads()
    lead = next(each for each in leads.itertuples() if each.a_id[0] == each.b_id[0] == "p")
    a, b, twin, quillon = lead.a_id, lead.b_id, '["Person","twin"]', '["Person","q1"]'

    def history(*pair):
        return workspace.review_history(*pair)[
            ["verdict", "by", "note", "ended_by", "undone"]
        ].values.tolist()

    # Replacing is told, and keeps the note. Undoing keeps the whole verdict.
    workspace.review("reject", a, b, note="Hiddenbrook denies it", by="ann")
    with caplog.at_level(logging.INFO, "tiefinder"):
        given = workspace.review("confirm", a, b, by="bo")
    assert "rejected by ann" in caplog.text and "Hiddenbrook denies it" in caplog.text
    assert (given.note, given.score, given.why) == ("Hiddenbrook denies it", 1, lead.why)
    workspace.review("undo", a, b, by="cy")
    told = [["rejected", "ann", given.note, "bo", False], ["confirmed", "bo", given.note, "cy", True]]
    assert history(a, b) == told and history("twin") == [] and workspace.verdicts().empty
    assert "Undone by cy" in cli("review", "history", a).stdout
    assert [each["ended_by"] for each in cli.json("review", "history")] == ["bo", "cy"]

    # A verdict of schema 1 has no score, which its run still knows once the lead is gone.
    workspace.review("confirm", a, b)
    workspace.store.write("MATCH (v:TiefinderVerdict) REMOVE v.score, v.why, v.job")
    assert [each.score for each in scored_verdicts(context).values()] == [1]
    workspace.review("confirm", a, b)
    publish_made_up(workspace, 0, seed=0)
    (row,) = Session(workspace).queue(Filters(verdict="confirmed"))["leads"]
    assert (row["score"], row["kind"]) == (1, "KNOWS")

    # Notes and history follow a merge, whose own note can be emptied.
    save_note(context, "tie", twin, lead.b_key, "on the twin", "")
    save_note(context, "identity", twin, lead.a_key, "one passport", "")
    merge = {"action": "same", "a": twin, "b": lead.a_key, "note": "one passport", "base": "one passport"}
    answer = taking_note(context, "identity", judge_match, **merge, seen=None)
    assert (answer["verdict"].note, answer["history"]) == ("one passport", [])
    assert pair_record(context, "tie", lead.a_key, lead.b_key)["note"] == "on the twin"
    seen = Shown(answer["verdict"].at, "one passport")
    answer = taking_note(context, "identity", judge_match, **merge | {"note": "", "base": ""}, seen=seen)
    assert (answer["verdict"].note, [each.note for each in answer["history"]]) == ("", ["one passport"])

    workspace.review("different", "q1", b)
    workspace.review("undo", "q1", b)
    save_note(context, "tie", quillon, lead.b_key, "ring him", "")
    workspace.erase("q1", agree=True)
    left = repr(workspace.store.read("MATCH (n:TiefinderHistory|TiefinderVerdict) RETURN properties(n)"))
    assert "] denies it" in left and not any(trace in left for trace in ("Hiddenbrook", "q1", "ring him"))
    with pytest.raises(InputError, match="no longer in the graph"):
        save_note(context, "tie", quillon, lead.b_key, "ring him", "")

    assert workspace.clean()["history_kept"] == len(history()) > 0
    workspace.clean(verdicts=True)
    assert one(workspace, "MATCH (n:TiefinderHistory) RETURN count(n)") == 0
