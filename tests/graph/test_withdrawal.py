import pandas as pd
import pytest
from support.graphs import table

from tiefinder.graph.publish.guess import Guess
from tiefinder.graph.publish.losses import MOST_SOUGHT, Losses
from tiefinder.graph.publish.withdrawal import withdraw

FIRM = '["group","The \\"Firm\\""]'
LEADS = [
    {"why": "Both know QUENNELL, Orla."},
    {"why": "Both know Órla Quénnell."},
    {"why": "Both know Jorg Weiss."},
    {"why": "Both know Ivo Quennell, and Åse."},
    {"why": "A chain of 3 ties joins them."},
    {"why": "Other ties and groups join them in 4 steps."},
    {"why": "A chain of records joins them: both know Bo."},
    {"guess": "Al and the people of Orla Quennell", "_guess": Guess(True, "other", "", "").packed()},
    {"guess": "Al and the people of its old name", "_guess": Guess(True, FIRM, "", "").packed()},
]
NAMES = {"orla": "Orla Quennell", "jorg": "Jörg Weiß", FIRM: "The Firm"}


@pytest.mark.parametrize("others", [0, MOST_SOUGHT])
def test_the_servers_sieve_passes_all_that_is_undermined(workspace, tmp_path, others):
    workspace.ingest(table(tmp_path, "ties.csv", [("Al", "Cy")]))
    workspace.query(
        "MATCH (a {name: 'Al'}), (b {name: 'Cy'}) UNWIND range(0, size($leads) - 1) AS at "
        "CREATE (a)-[p:PREDICTED {_tiefinder: 'predicted', job: 'any', rank: at, first_run: '', "
        "first_seen: datetime()}]->(b) SET p += $leads[at]",
        {"leads": LEADS},
        write=True,
    )
    context = workspace.context()
    losses = Losses.of(NAMES | {f"key {at}": f"Someone {at}" for at in range(others)})
    context.store.transaction(lambda run: withdraw(run, losses, context.layout))
    left = workspace.query("MATCH ()-[p:PREDICTED]->() RETURN p.rank AS rank ORDER BY rank")
    assert left["rank"].tolist() == [3, 6]


def test_a_mute_spares_the_chains_that_name_only_others():
    reasons = [
        "A chain of 3 ties joins them, through Orla Quennell, then Bo.",
        "A chain of 3 ties joins them.",
        "A chain of 3 ties joins them, through Ivo, then Bo.",
        "Other ties and groups join them in 4 steps, through Ivo, then Bo, then Di.",
    ]
    leads = pd.DataFrame({"a_key": "al", "b_key": "cy", "why": reasons})
    muted = Losses({"orla"}, {"orla": "Orla Quennell"}, between_others=False)
    assert muted.undermine(leads).tolist() == [True, True, False, False]
    assert Losses({"ivo"}).undermine(leads).all()
