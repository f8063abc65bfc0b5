"""`leads` is quick because of what it does not import and does not read. Its answer must not show that."""

import json
import subprocess
import sys

import pandas as pd
from support.clubs import PERSON, load_clubs

from tiefinder.graph.publish import leads as published
from tiefinder.jobs.leads import leads as listing

HEAVY = {"pandas", "pyarrow", "scipy", "numba", "sklearn", "tiefinder.model"}
# The driver keeps what it found when it was first imported, so this takes a process of its own.
SCRIPT = """
import json, sys
from tiefinder.cli import app

def run(*arguments):
    app(list(arguments), standalone_mode=False)

run("leads")
run("leads", "--json", "--fold", "--person", sys.argv[1])
print(json.dumps(list(sys.modules)), file=sys.stderr)
leaving = "MATCH (:Person {name: $name})-[r:MEMBER_OF]->() DELETE r"
run("query", "--write", leaving, "--param", f"name={sys.argv[1]}")
run("leads", "--json")
"""


def test_the_command_needs_neither_pandas_nor_the_model(workspace):
    load_clubs(workspace, "Organization")
    own = workspace.leads(fold=True, person=PERSON)
    done = subprocess.run([sys.executable, "-c", SCRIPT, PERSON], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    (modules,) = (json.loads(line) for line in done.stderr.splitlines() if line.startswith("["))
    assert "neo4j" in modules and not HEAVY.intersection(modules)
    shown, after = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("["))
    assert [each["ties"] for each in shown] == own["ties"].tolist()
    assert [pd.Timestamp(each["first_seen"]) for each in shown] == own["first_seen"].tolist()
    # An edit by hand does take the model, and a pull through the driver that knows no pandas.
    assert after and all(each["out_of_date"] and PERSON not in each.values() for each in after)


def test_the_best_few_are_the_start_of_the_whole_list(workspace, monkeypatch):
    best = load_clubs(workspace, "Organization").iloc[3]
    workspace.review("reject", best["a_id"], best["b_id"])
    workspace.query(
        "MATCH (a)-[p:PREDICTED]->(b) WHERE p.rank <= 2 "
        "CREATE (a)-[:POSSIBLY_SAME {_tiefinder: 'predicted', score: 1.0}]->(b)",
        write=True,
    )
    monkeypatch.setattr(listing, "DEEPER", 2)
    monkeypatch.setattr(published, "_SPARE", 1)
    for fold in (True, False):
        whole = workspace.leads(fold=fold)
        assert len(whole) > 20 and whole["rank"].min() > 2
        for limit in (1, 5, 20):
            pd.testing.assert_frame_equal(workspace.leads(fold=fold, limit=limit), whole.head(limit))
