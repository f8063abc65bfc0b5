"""Go-betweens and who to look at next, in an invented registry."""

from tiefinder.jobs.connect import around_list, vicinity

SUBJECTS = ["Ada Quill", "Bo Tarn", "Cy Vell"]


def test_the_director_behind_three_small_companies_comes_first(workspace, cli, tmp_path, monkeypatch):
    seats = [("Orla Venmoor", f"Shell {at} Ltd", 2010, 2012) for at in range(3)]
    seats += [(name, f"Shell {at} Ltd", 2011 + 2 * (at == 2), 2015) for at, name in enumerate(SUBJECTS)]
    clients = [*SUBJECTS[:2], *(f"Client {at}" for at in range(120))]
    seats += [(name, "Big Agent Ltd", 2000, 2020) for name in clients]
    seats += [("Orla Venmoor", "Far Ltd", 2010, 2012), ("Dee Farr", "Far Ltd", 2010, 2012)]
    file = tmp_path / "officers.csv"
    file.write_text("director,company,start,end\n" + "\n".join(",".join(map(str, seat)) for seat in seats))
    workspace.ingest(file)

    found = workspace.connect(*SUBJECTS)
    orla, agent = found.go_betweens
    assert (orla.name, orla.joins, orla.separate) == ("Orla Venmoor", 4, 3)
    ways = {each.subject_id: (each.through.name, each.overlap) for each in orla.touches}
    assert ways == {name: (f"Shell {at} Ltd", at < 2) for at, name in enumerate(SUBJECTS)}
    assert "Shares Shell 2 Ltd (which joins 2) at different times with Cy Vell." in orla.why
    assert (agent.joins, agent.why) == (122, "Is recorded directly with Ada Quill and Bo Tarn.")
    assert orla.chance < agent.chance
    assert any("stands for those" in note for note in found.notes)
    first, second = found.as_dict()["next_people"][:2]
    assert (first["name"], first["basis"]) == ("Orla Venmoor", "predicted")
    assert second["why"].endswith("Orla Venmoor — Far Ltd — Dee Farr.")
    assert workspace.connect(among=["Cy Vell"]).next_people[0].name == "Orla Venmoor"
    assert [each.name for each in workspace.connect(*SUBJECTS, from_date="2014").go_betweens] == [agent.name]

    companies = workspace.connect(among=["Shell 0 Ltd", "Shell 1 Ltd"]).go_betweens
    assert {each.name for each in companies} == {"Orla Venmoor", "Big Agent Ltd", "Shell 2 Ltd", "Far Ltd"}
    assert companies[0].name == "Orla Venmoor"

    monkeypatch.setattr(vicinity, "ROUND_BUDGET", 50)
    monkeypatch.setattr(around_list, "GROUPS_BUDGET", 50)
    shown = " ".join(cli("connect", *SUBJECTS).stdout.split())
    assert "Orla Venmoor touches 3 of the 3" in shown
    assert "This is a prediction" in shown
    assert "may be missing: Big Agent Ltd (joins 122)" in shown
