"""Runs the commands, queries, settings and Python that the manual shows."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
from support.graphs import circles, settings, table, write

from tiefinder.cli import app
from tiefinder.settings import read_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These run until stopped, or need a local server or data of their own. Their own tests run them.
ONLY_PARSED = re.compile(r"demo|serve|db |reproduce|schedule --(every|cron)|.*aliases-draft")
WORKED_CASE = ROOT / "docs" / "getting-started.md"
OWN_GRAPH = "tiefinder init"
# A score with its rank, and the number of leads to expect. Their last digits may differ between machines.
ESTIMATE = re.compile(r"(\d+ +)?0\.\d\d|Expect \d+ to \d+")


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [text for language, text in found if language in languages]


def scripts(page):
    return blocks(page, "", "sh", "console")


def commands(*texts):
    found = (re.match(r"(?:\$ |uv run )?tiefinder (.*)", line) for line in "".join(texts).splitlines())
    return [shlex.split(command[1], comments=True) for command in found if command]


def run_commands(cli, *texts):
    for arguments in commands(*texts):
        if ONLY_PARSED.match(" ".join(arguments)):
            command = typer.main.get_command(app)
            while hasattr(command, "commands"):
                command = command.commands[arguments.pop(0)]
            command.make_context("tiefinder", arguments)
        else:
            assert cli(*arguments).output, arguments


@pytest.fixture
def folder(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TIEFINDER_WORKSPACE", "tiefinder-data")
    return tmp_path


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if page != WORKED_CASE and (commands(*scripts(page)) or blocks(page, "python", "cypher"))
    ],
    ids=lambda page: page.name,
)
def test_the_examples_run(workspace, cli, folder, page):
    names = {"p000": "Orla Venmoor", "p001": "Tavi Brindlecott"}
    ties = [[names.get(end, end) for end in pair] for pair in circles() if set(pair) != set(names)]
    table(folder, "ties.csv", ties)
    table(
        folder,
        "clubs.csv",
        [(f"p{number:03}", f"Club {number // 5}") for number in range(2, 40)],
        "person,club",
    )
    table(folder, "pairs.csv", [list(names.values())])
    write(folder, "people.txt", "\n".join(names.values()))
    cli("loaders", "ingest", table(folder, "kin.csv", ties[::3]), "--tie", "family")
    cli("loaders", "ingest", "ties.csv")
    cli("score")
    run_commands(cli, *(text for text in scripts(page) if OWN_GRAPH not in text))
    for query in blocks(page, "cypher"):
        assert len(workspace.query(query, write=True)), query
    for code in blocks(page, "python"):
        exec(code, {})


def test_the_example_on_a_graph_of_your_own_runs(workspace, cli, folder):
    merge = "UNWIND $ties AS tie MERGE (a:Person {personId: tie[0]}) MERGE (b:Person {personId: tie[1]})"
    workspace.query(f"{merge} CREATE (a)-[:friendOf]->(b)", {"ties": circles()}, write=True)
    run_commands(cli, *(text for page in PAGES for text in scripts(page) if OWN_GRAPH in text))
    assert (folder / "leads.csv").read_text().count("\n") > 50


def test_the_worked_case_prints_what_the_page_shows(cli, folder):
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    for step in "".join(scripts(WORKED_CASE)).split("$ ")[1:]:
        command, *shown = step.splitlines()
        if command == "tiefinder db stop":
            run_commands(cli, command)
            continue
        printed = without_estimates(cli(*commands(command)[0]).output)
        for line in shown:
            assert line == "..." or without_estimates(line) in printed, command
    assert "Both signed Sandpiper" in (folder / "report.html").read_text(encoding="utf-8")


def without_estimates(text):
    return " ".join(ESTIMATE.sub("", text).split())


def test_the_mapping_and_the_layout_shown_are_read_as_described(workspace, folder):
    mapping, layout = blocks(ROOT / "docs" / "formats.md", "toml")
    heading = "id,name,employer,manager,nationality,clerk's remarks"
    rows = [["a", "Orla", "Skua", "b", "Manx", "late"], ["b", "Tavi", "Skua", "", "Manx", ""]]
    staff = table(folder, "Staff.csv", rows, heading)
    counts = workspace.ingest(staff, mapping=write(folder, "staff.toml", mapping))
    assert set(counts["type"]) == {"Person", "Organization", "MEMBER_OF", "REPORTS_TO"}
    (workspace.home.folder / "layouts").mkdir()
    write(workspace.home.folder / "layouts", "visits.toml", layout)
    visits = table(folder, "visits.csv", [["Ann", "Bo/Cy", "2024-01-31"]], "Prisoner,Visitors,Day")
    assert workspace.ingest(visits).set_index("type")["count"]["VISITED_BY"] == 2


def test_the_settings_shown_are_valid(workspace):
    shown = [
        text for page in PAGES for text in blocks(page, "toml") if not text.startswith(("[sheets", "name ="))
    ]
    assert len(shown) >= 2
    for text in shown:
        settings(workspace, text)
        write(workspace.home.folder, "authority.pem", "")
        assert read_settings(workspace.home.folder)


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md", ROOT / "examples" / "README.md"]:
        for path, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
