"""The report, opened from disk and printed."""

import re
import shutil

import pandas as pd
from support.graphs import circles, table

JARGON = re.compile(r"log-odds|SVD|\bjob\b|Digest|[A-Z]{3,}_[A-Z]{2,}|KNOWS|FAMILY|`|tiefinder [a-z]+ -")
ODD_NAMES = ["Ann Lee", "Ann Lee", "\u202eeeL boB", "أحمد علي", "Wolfeschlegelsteinhausen" * 5]


def test_a_stranger_can_read_and_print_it(workspace, browser, tmp_path):
    ids = sorted({each for pair in circles() for each in pair})
    names = [ODD_NAMES[at % 10] if at % 10 < 5 else f"Person {at}" for at in range(len(ids))]
    workspace.ingest(table(tmp_path, "people.csv", zip(ids, names, strict=True), "id,name"))
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    confirmed, rejected = workspace.score().head(2).to_dict("records")
    workspace.review("confirm", confirmed["a_id"], confirmed["b_id"], note="Seen together", by="Ida")
    workspace.review("reject", rejected["a_id"], rejected["b_id"], note="Never met", by="Ida")
    both = pd.concat([workspace.score(), workspace.score(kind="KNOWS")])
    assert both["job"].nunique() == 2
    path, tab = tmp_path / "report.html", browser.new_page(viewport={"width": 400, "height": 800})

    def opened():
        leads = workspace.report(path, limit=9)
        assert len({*zip(leads["a_id"], leads["b_id"], strict=True)}) == 9
        tab.goto(path.as_uri())
        first, *others = tab.locator(".lead").all_inner_texts()
        assert len(others) == 9 and all("ties.csv, row" in each for each in (first, *others))
        for kept in ("Confirmed by Ida", "Seen together", f"the score {confirmed['score']:.2f}"):
            assert kept in first
        return tab.inner_text("header") + tab.inner_text("main")

    text = opened()
    assert not JARGON.findall(text) and "log-odds" in tab.inner_text("#appendix")
    assert "Ida confirmed 1 tie and rejected 1 lead." in text and "Never met" not in text
    assert "Ann Lee (id p0" in text and "\u202e" not in path.read_text(encoding="utf-8")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 400
    if browser.browser_type.name == "chromium":
        assert 6 <= len(re.findall(rb"/Type /Page\b", tab.pdf(format="A4"))) <= 13
    shutil.rmtree(workspace.home.models)
    assert not JARGON.findall(opened())
    tab.close()
