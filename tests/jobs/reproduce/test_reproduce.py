import re

import pandas as pd
import pytest
from support.data import real_data

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.jobs.reproduce import asplund, doi
from tiefinder.jobs.reproduce.job import reproduce
from tiefinder.jobs.reproduce.study import read_study
from tiefinder.model.papers.regression import COSTS
from tiefinder.model.papers.validation import cross_validate


def invented_file(path, places, roles=True):
    """Agent i is at places[i]. Half of the links run from the location to the agent."""
    role = '<property id="role" value="{}"/><property id="leader" value="{}"/>' if roles else ""
    agents = "".join(f'<node id="a{i}">{role.format(i % 3 + 2, i % 2)}</node>' for i in range(len(places)))
    locations = "".join(f'<node id="p{place}"/>' for place in sorted(set(places)))
    there = "".join(f'<link source="a{i}" target="p{place}"/>' for i, place in enumerate(places) if i % 2)
    back = "".join(f'<link source="p{place}" target="a{i}"/>' for i, place in enumerate(places) if not i % 2)
    path.write_text(
        f'<DynamicMetaNetwork><MetaNetwork><nodes><nodeclass type="Agent">{agents}</nodeclass>'
        f'<nodeclass type="Location">{locations}</nodeclass></nodes><networks>'
        f'<network id="at" sourceType="Agent" targetType="Location">{there}</network>'
        f'<network id="hosts" sourceType="Location" targetType="Agent">{back}</network>'
        "</networks></MetaNetwork></DynamicMetaNetwork>"
    )
    return path


@pytest.fixture(scope="module")
def pit(tmp_path_factory):
    """Most of the time goes on choosing C, so a model whose figures no test reads is fitted at one alone."""

    def choosing_only(*read):
        def validate(task, folds, sets, balanced, costs=None):
            return cross_validate(
                task, folds, sets, balanced=balanced, costs=costs or (COSTS if sets in read else COSTS[:1])
            )

        return validate

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(doi, "cross_validate", choosing_only(["SVD-pt"], ["Tcon", "SVD-pt"]))
        patch.setattr(asplund, "cross_validate", choosing_only(["SVD-dot", "Tpt"]))
        return reproduce(real_data("terroristrel"), tmp_path_factory.mktemp("papers"))


def test_doi_lands_near_the_paper(pit):
    errors = pit.tables["Doi: error by rank"].set_index("rank")["MAE"]
    assert 8 <= errors.idxmin() <= 12
    assert [errors[1], errors.min()] == pytest.approx([0.282, 0.264], abs=0.015)
    models = pit.tables["Doi: accuracy and AUC of each model"]
    assert models.groupby("task")["features"].nunique().tolist() == [11] * 4
    accuracy = models[models["features"] == "SVD-pt"].set_index("task")["accuracy"].to_dict()
    assert accuracy == pytest.approx(
        {"colleague": 0.912, "congregate": 0.988, "contact": 0.897, "family": 0.988}, abs=0.012
    )
    confusion = pit.tables["Doi: confusion matrix"]
    assert confusion["ours"].tolist() == pytest.approx(confusion["paper, classes swapped"].tolist(), abs=12)


def test_asplund_and_fedus_land_near_the_paper(pit):
    existence = pit.tables["Asplund and Fedus: Table 1, existence"].set_index("features")
    assert existence.loc["SVD-dot + D-pt", "our AUC"] == pytest.approx(0.87, abs=0.03)
    final = pit.tables["Asplund and Fedus: Table 3, final models"]
    rates = final[final["figure"].isin(["recall", "precision", "accuracy"])]
    assert rates["ours at their C"].tolist() == pytest.approx([0.79, 0.42, 0.86, 0.99, 0.92], abs=0.07)


def test_the_report_says_where_the_data_differs(pit):
    counts = pit.tables["Data"].set_index("count")
    assert counts.loc["colleague rows"].tolist() == [461, 487]
    assert counts.loc["all pairs"].tolist() == [29_646, 29_646]
    report = pit.files[0].read_text()
    assert "11 pairs are listed in both directions" in report
    assert "The real West Bank file could not be had" in report
    assert set(re.findall(r"\]\((.+?)\)", report)) == {file.name for file in pit.files[1:]}
    assert set(pit.files[0].parent.glob("[!.]*")) == set(pit.files)


def test_shared_locations_are_found_again_without_any_attributes(tmp_path):
    source = invented_file(tmp_path / "invented.xml", [i // 7 for i in range(21)], roles=False)
    result = reproduce(source, tmp_path / "out")
    aucs = result.tables["Doi: accuracy and AUC of each model"].set_index("features")["AUC"]
    assert aucs["SVD-dot"] > 0.95
    assert aucs["Tcon"] == 0.5
    assert any("comparable only if it is that data set" in note for note in result.notes)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out" / "data.csv"), result.tables["Data"])
    assert all(file.read_bytes().startswith(b"\x89PNG") for file in result.files if file.suffix == ".png")


def test_agents_share_a_location_whichever_way_its_links_run(tmp_path):
    task = read_study(invented_file(tmp_path / "invented.xml", [i // 4 for i in range(12)])).existence
    assert task.labels.tolist() == [a // 4 == b // 4 for a, b in task.pairs]
    # Three roles, and being a leader. Not being one is no attribute.
    assert sorted(task.attributes.sum(axis=0)) == [4, 4, 4, 6]


@pytest.mark.parametrize(
    ("places", "error", "message"),
    [
        ([0, 0, 1, 1, 2, 3], TooLittleDataError, "2 positive and 13 negative"),
        (list(range(501)), InputError, "at most 500"),
    ],
)
def test_too_few_or_too_many_are_refused(tmp_path, places, error, message):
    with pytest.raises(error, match=message):
        reproduce(invented_file(tmp_path / "invented.xml", places), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_other_input_is_refused_with_its_cause(tmp_path):
    table = tmp_path / "ties.csv"
    table.write_text("from,to\na,b\n")
    with pytest.raises(InputError, match="TerroristRel folder or a DyNetML file"):
        reproduce(table, tmp_path / "out")
    with pytest.raises(InputError, match=r"TerroristRel_Colleague\.nodes"):
        reproduce(tmp_path, tmp_path / "out")
    with pytest.raises(InputError, match="is a file"):
        reproduce(tmp_path, table)
    with pytest.raises(InputError, match="no agent to a location"):
        reproduce(real_data("dynetml") / "padgett.xml", tmp_path / "out")
