from lxml import html
from support.faults import publish_made_up
from support.graphs import write

OFFICERS = """person,company,role,start,end
Orla Venmoor,Quarrin <b>Ltd,Director,2011,2015
Pell Oster,Quarrin <b>Ltd,Secretary,2012,
Pell Oster,Brack Ltd,Secretary,2018,
Tavi Lorne,Brack Ltd,Director,2019,
Una Wray,Lone Ltd,Director,2012,
"""


def test_a_report_on_subjects(cli, workspace, tmp_path):
    def report(*arguments):
        counts = cli.json("report", *arguments, "--output", path := tmp_path / "report.html")
        page = html.fromstring(path.read_text(encoding="utf-8"))
        assert not page.xpath("//b")
        return counts, " ".join(page.text_content().split()), page

    workspace.ingest(write(tmp_path, "officers.csv", OFFICERS))
    counts, text, page = report("Orla Venmoor", "Tavi Lorne")
    assert (counts["chains"], counts["leads"]) == (1, 0)
    assert "Orla Venmoor is a director of Quarrin <b>Ltd, from 2011 to 2015" in text
    assert "officers.csv, row 2" in text and "did not overlap in time" in text
    assert page.xpath("//@data-basis") == ["stated"] * 4
    _, text, page = report("Orla Venmoor", "Tavi Lorne", "--from-date", "2017")
    assert "Nothing in the record joins them in this period" in text and not page.xpath("//@data-basis")
    assert "Pell Oster is a secretary of Brack Ltd" in report("Brack Ltd")[1]
    listed = write(tmp_path, "list.txt", "Orla Venmoor\nTavi Lorne\nUna Wray\nNo One\n")
    _, text, _ = report("--among", listed)
    assert "Not found, and left out: No One" in text and "G1. Pell Oster" in text
    assert "Name some" in cli("report", "--to-date", "2020", ok=False).output

    publish_made_up(workspace, 6, 1)
    counts, text, page = report("Orla Venmoor", "Una Wray")
    (apart,) = page.find_class("unrecorded")
    assert apart.find_class("chain") == page.find_class("chain") and "Not recorded:" in apart.text_content()
    assert (counts["chains"], counts["leads"]) == (0, 5) and "predicted" in page.xpath("//@data-basis")
    among = workspace.report(tmp_path / "list.html", among=iter(["Orla Venmoor", "Una Wray"]))
    assert len(among) == 1
