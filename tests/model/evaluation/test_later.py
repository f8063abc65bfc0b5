from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from support.data import real_data
from support.evaluated import KNOWS, circles, headline, network_of, ranking

from tiefinder import InputError
from tiefinder.jobs.evaluate.report import write_evaluation
from tiefinder.model.evaluation import evaluate_hidden, evaluate_later
from tiefinder.model.network import Groups, Network, Target

TIED, UNTIED = circles(12)
STRAYS = np.array([(0, 50), (9, 70), (20, 90)])


@pytest.fixture(scope="module")
def changed():
    """The circles close, the stray ties between them go, and person 96 arrives."""
    past = network_of(np.r_[TIED, STRAYS], 97)
    past = replace(past, names=[*past.names[:96], "=1+1"])
    return evaluate_later(past, network_of(np.r_[TIED, UNTIED, [(3, 96)]], 97), KNOWS, 0)


def test_changes_are_listed_by_name_and_were_foreseen(changed):
    appeared, vanished = changed.tables["Ties that appeared"], changed.tables["Ties that vanished"]
    assert set(zip(appeared["a"], appeared["b"], strict=True)) == {(f"p{a}", f"p{b}") for a, b in UNTIED} | {
        ("p3", "=1+1")
    }
    assert appeared.iloc[-1][["b", "remark", "foreseen"]].tolist() == ["=1+1", "out of reach", False]
    assert sorted(vanished["b"]) == ["p50", "p70", "p90"]
    summary = changed.tables["Changes foreseen"].set_index("change")
    assert summary["ties"].to_dict() == {"appeared": len(UNTIED), "vanished": 3}
    assert summary["foreseen"]["appeared"] == round(headline(changed)["tiefinder"] * len(UNTIED))
    assert (summary["foreseen"] > 0.6 * summary["ties"]).all()
    assert (summary["p-value"] < 0.001).all()
    assert not any("Scores are too high" in note for note in changed.notes)
    assert summary["expected by chance"]["vanished"] == pytest.approx(9 / (len(TIED) + 3))


def test_random_changes_are_not_foreseen():
    rng = np.random.default_rng(0)
    later = np.r_[TIED[rng.random(len(TIED)) < 0.5], rng.integers(96, size=(300, 2))]
    found = evaluate_later(network_of(TIED, 96), network_of(later, 96), KNOWS, 0)
    summary = found.tables["Changes foreseen"]
    assert summary["AUC"].between(0.4, 0.6).all()
    assert (summary["p-value"] > 0.01).all()
    assert any("Scores are too high" in note for note in found.notes)


def test_where_ties_only_vanished():
    found = evaluate_later(network_of(TIED, 96), network_of(TIED[TIED[:, 0] > 0], 96), KNOWS, 0)
    assert found.tables["Changes foreseen"]["change"].tolist() == ["vanished"]
    assert set(found.tables["Ties that vanished"]["remark"]) == {"no longer in the data"}


def test_memberships_are_listed_with_their_groups_names():
    def state(members):
        return Network(
            [f"p{n}" for n in range(40)], {}, {"IN": Groups(csr_array(members), list("abcdefghijklmnop"))}
        )

    later = np.kron(np.eye(4), np.ones((10, 4)))
    past = later * (np.random.default_rng(0).random(later.shape) < 0.8)
    past[39, 0] = 1
    found = evaluate_later(state(past), state(later), Target(membership="IN"), 0)
    assert found.tables["Ties that vanished"][["a", "b", "foreseen"]].to_numpy().tolist() == [
        ["p39", "a", True]
    ]
    assert headline(found)[["tiefinder", "resource allocation"]].min() > 0.7


def test_two_equal_states_are_refused():
    with pytest.raises(InputError, match="no tie appeared or vanished"):
        evaluate_later(network_of(TIED, 96), network_of(TIED, 96), KNOWS, 0)


def test_later_messages_in_collegemsg_are_foreseen_better_than_by_chance():
    messages = np.loadtxt(real_data("collegemsg") / "CollegeMsg.txt", int, skiprows=1)[:, :2]
    found = evaluate_later(network_of(messages[:48_000], 1900), network_of(messages, 1900), KNOWS, 0)
    assert headline(found)["tiefinder"] > 5 * headline(found)["chance"]
    assert ranking(found)["tiefinder"] > 0.7


def test_caviars_changes_are_those_between_its_phases():
    def phase(number):
        table = pd.read_csv(real_data("caviar") / f"phase{number}.csv", index_col=0)
        rows, columns = table.to_numpy().nonzero()
        return {
            tuple(sorted(pair))
            for pair in zip(table.index[rows], table.columns.astype(int)[columns], strict=True)
        }

    past, later = phase(7), phase(8)
    found = evaluate_later(network_of(list(past), 111), network_of(list(later), 111), KNOWS, 0)
    for title, pairs in ("Ties that appeared", later - past), ("Ties that vanished", past - later):
        assert sorted(found.tables[title][["a", "b"]].to_numpy().tolist()) == sorted(
            [f"p{a}", f"p{b}"] for a, b in pairs
        )


def test_the_folder_holds_one_evaluation_and_names_stay_text(changed, tmp_path):
    (tmp_path / "mine.csv").write_text("kept")
    write_evaluation(changed, tmp_path)
    assert pd.read_csv(tmp_path / "ties-that-appeared.csv")["b"].iloc[-1] == "'=1+1"

    first = TIED[:, 0] < 48
    ties = {
        r"$\odd$": network_of(TIED[first], 96).ties["KNOWS"],
        "B": network_of(TIED[~first], 96).ties["KNOWS"],
    }
    found = evaluate_hidden(replace(network_of(TIED, 96), ties=ties), Target(tuple(ties)), folds=2)
    files = write_evaluation(found, tmp_path)
    assert set(tmp_path.iterdir()) == {*files, tmp_path / "mine.csv", tmp_path / ".tiefinder"}
    assert [path.read_bytes()[1:4] for path in files if path.suffix == ".png"] == [b"PNG"] * 4
    assert pd.read_csv(files[0])["precision"].tolist() == pytest.approx(
        found.tables["Precision and recall"]["precision"].tolist()
    )
