import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import circles, table

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, Entity
from tiefinder.graph.browse.lookup import entities_like, find_entity
from tiefinder.graph.schema.layout import layout_of
from tiefinder.jobs.desk.queue import Filters, as_table, list_leads
from tiefinder.phrases import Phrases, words_in
from tiefinder.settings import GraphSettings, Settings

TYPED = {
    "walesa lech": "Lech Wałęsa",
    "soren": "Søren",
    "dang van": "Đặng Văn",
    "YILMAZ": "Yılmaz",
    "o'brien, sean": "Sean O’Brien",
    "darcy": "D'Arcy",
    "Paul Revere": "Revere.Paul",
    "jose": "Jose\u0301",
    "احمد": "أَحْمَـد",
    "فاطمه علی": "فاطمة علي",
    "strauss": "STRAUẞ",
    "mary ann lee": "Lee_Mary-Ann",
    "山田太郎": "山田 太郎",
    "gate": "\u202eGate",
    "रीमा": "रीमा",
    "?": "?",
    "said al ghamdi": "Sa'id al-Ghamdi",
    "JR Smith Vale": "J.R. Smith-Vale",
}


def directory(*names):
    return Directory([Entity(at, f"k{at}", f"i{at}", name, True) for at, name in enumerate(names)])


def searched(text, name, id_="1", aliases=None):
    lead = {"a_key": "a", "a_id": id_, "a_name": name, "b_key": "b", "b_id": "2", "b_name": "X"}
    leads = pd.DataFrame([lead]).assign(kind="KNOWS", score=0.5, job="any", new=False, same_person=False)
    return len(list_leads(as_table(leads, aliases), {}, Filters(search=text)).rows) == 1


@pytest.mark.parametrize(("text", "name"), TYPED.items())
def test_a_name_is_found_as_it_is_typed(text, name):
    assert [each.name for each in directory(*TYPED.values()).fitting(text)] == [name]
    assert searched(text, name) and not searched(text, "Orla Venmoor")


@pytest.mark.parametrize(
    ("text", "name"),
    [("राम", "रीमा"), ("李华明", "李明华"), ("Ann Ali", "Anna Li"), ("cell 1-2", "cell 2-1"), ("1", "-1")],
)
def test_another_name_does_not_fit(text, name):
    assert directory(name).fitting(text) == []


def test_an_id_wins_and_then_the_name_as_written():
    known = directory("Wei Li", "Li Wei", "i0")
    found = {text: [each.id for each in known.fitting(text)] for text in ("i0", "li wei", "Li, Wei")}
    assert found == {"i0": ["i0"], "li wei": ["i1"], "Li, Wei": ["i0", "i1"]}


@given(
    st.lists(st.text("abłøßéİıأبяй", min_size=1), min_size=1, max_size=4), st.sampled_from([" ", ", ", "-"])
)
def test_case_order_and_punctuation_never_matter(words, mark):
    assert directory(" ".join(words)).fitting(mark.join(reversed(words)).upper())


def test_the_queue_is_searched_by_alias_and_by_the_end_of_an_iri():
    iri = "http://mindswap.example/people#Tavi_7"
    assert not searched("min", "Orla", iri) and not searched("tavi", "Orla", iri)
    assert searched("tavi_7", "Orla", iri) and searched(iri, "Orla", iri)
    assert searched("fox", "Orla", aliases={"a": ["The Fox"]})


def test_running_text_is_folded_alike():
    assert Phrases.of(["Lech Wałęsa"]).replaced("at Walesa Lech’s", "-") == "at -’s"
    assert words_in("राम") != words_in("रीमा")


def test_the_scan_of_a_mapped_graph_loses_nobody(workspace):
    names = [*TYPED.values(), *(f"Adam Soren {at}" for at in range(600))]
    workspace.store.write(
        "UNWIND range(0, size($names) - 1) AS at CREATE (:Agent {code: at, title: $names[at]})", names=names
    )
    workspace.store.write("MATCH (n:Agent {code: 0}) SET n.aliases = 'Ælf'")
    graph = workspace.store, layout_of(Settings(graph=GraphSettings(label="Agent", key="code", name="title")))
    for text, name in (*TYPED.items(), ("aelf", "Lech Wałęsa"), ("1", "Søren")):
        assert find_entity(*graph, text).name == entities_like(*graph, text)[0].name == name
    assert [each.name for each in entities_like(*graph, "obri se")] == ["Sean O’Brien"]


def test_a_name_that_wins_as_written_tells_of_its_near_twin(workspace, tmp_path, caplog):
    workspace.ingest(table(tmp_path, "people.csv", [("a", "Joao Rocha"), ("b", "João Rocha")], "id,name"))
    context = workspace.context()
    with caplog.at_level("INFO", "tiefinder"):
        assert find_entity(context.store, context.layout, "joao rocha").id == "a"
    assert "nearly fits b (João Rocha)" in caplog.text


def test_every_command_finds_the_same_person(workspace, tmp_path):
    names = ["Lech Wałęsa", "José Díaz", "Díaz Josè", "Li Wei", "Wei Li"]
    people = [*((f"p{at:03}", name) for at, name in enumerate(names)), ("x9", "The Fox")]
    workspace.ingest(
        table(tmp_path, "ties.csv", circles()),
        table(tmp_path, "people.csv", people, "id,name"),
        table(tmp_path, "aliases.csv", [("x9", "p000")], "alias,same_as"),
    )
    workspace.score()
    lead = workspace.leads(person="p000").iloc[0]
    (other,) = {lead["a_id"], lead["b_id"]} - {"p000"}
    commands = [
        lambda text: workspace.leads(person=text)["score"][0],
        lambda text: workspace.explain(text, other).score,
        lambda text: workspace.query("leads_for_person", {"person": text})["score"][0],
        lambda text: workspace.score(pairs=pd.DataFrame({"source": [text], "target": [other]}))["score"][0],
    ]
    for command in commands:
        for text in ("WALESA, lech", "fox the", "x9"):
            assert command(text) == pytest.approx(lead["score"])
        with pytest.raises(InputError, match=r"fits several.*p001 \(José Díaz\); p002 \(Díaz Josè\)"):
            command("jose diaz")
    for text in ("WALESA, lech", "fox the", "x9"):
        assert len(workspace.leads(among=[text, other])) == 1
        assert "Lech Wałęsa" in str(workspace.review("unsure", text, other))
        assert "p000" in workspace.erase(text, agree=False).ids

    # Asked twice, it must not go on to the other.
    assert workspace.erase("Li Wei", agree=True).ids == ["p003"]
    assert workspace.erase("Li Wei", agree=False).ids == []


def test_erasing_someone_who_has_left_spares_a_loose_fit(workspace, tmp_path):
    workspace.ingest(
        table(tmp_path, "ties.csv", [("Wei Li", "Orla")]), table(tmp_path, "gone.csv", [("Li Wei", "Orla")])
    )
    workspace.review("reject", "Li Wei", "Orla")
    workspace.remove("gone.csv")
    assert workspace.erase("Li Wei", agree=False).ids == ["Li Wei"]
    assert workspace.erase("wei li", agree=False).ids == ["Wei Li"]


def test_erasing_stops_if_the_person_changes_while_the_user_is_asked(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", [("Wei Li", "Orla")]))

    def agree(_):
        workspace.ingest(table(tmp_path, "more.csv", [("Wei Li", "Tavi")]))
        return True

    with pytest.raises(InputError, match="The data changed"):
        workspace.erase("Wei Li", agree=agree)


def test_an_erased_person_answers_to_the_name_as_it_was_typed(workspace, tmp_path):
    ties = table(tmp_path, "ties.csv", [("Sa'id al-Ghamdi", "Orla")])
    workspace.ingest(ties)
    assert workspace.erase("said al ghamdi", agree=True).ids == ["Sa'id al-Ghamdi"]
    workspace.lift_erasure("said al ghamdi")
