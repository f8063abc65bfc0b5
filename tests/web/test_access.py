import json
import os
import signal
import socket
from urllib.parse import urlsplit

import psutil
import pytest
from support.desk import Api
from support.graphs import table

from tiefinder import InputError, Workspace
from tiefinder.web import serve

ROUTES = ["overview", "watch", "queue", "pair", "terms", "people", "person", "runs", "changes", "audit"]
ROUTES += ["matches", "match", "standing", "line", "chains", "charts", "saved-chart"]


def test_only_the_token_admits(workspace, desk, api, tmp_path, caplog):
    workspace.ingest(table(tmp_path, "ties.csv", [("Ada", "Bo")]))
    assert api("people", search="ad")[0]["name"] == "Ada"
    for offered in (None, "Bearer ", f"Bearer {desk.token[:-1]}", "Bearer é"):
        api.session.headers["Authorization"] = offered
        for route in ROUTES:
            assert "locked" in api(route, 403, token=desk.token)["error"]
        api.review("confirm", {"a_key": "Ada", "b_key": "Bo", "kind": "KNOWS"}, 403)
    assert workspace.verdicts().empty
    for address in (api.root, f"{api.root}/?token=é", desk.url[:-1]):
        refused = api.session.get(address)
        assert refused.status_code == 403 and desk.token not in refused.text
    admitted = api.session.get(desk.url)
    assert admitted.status_code == 200 and "Set-Cookie" not in admitted.headers
    policy = admitted.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert desk.token not in caplog.text


def test_other_hosts_and_origins_are_refused_even_with_the_token(desk, api):
    def status(**headers):
        codes = {
            api.session.get(url, headers=headers).status_code for url in (desk.url, f"{api.root}/api/runs")
        }
        return codes.pop() if len(codes) == 1 else codes

    assert status(Origin=api.root) == status(Host=f"localhost:{desk.port}") == 200
    for host in (f"elsewhere.example:{desk.port}", f"127.0.0.1.example:{desk.port}", "127.0.0.1:1", ""):
        assert status(Host=host) == 403
    for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null", f"{api.root}.example"):
        assert status(Origin=origin) == 403


def test_the_browser_is_started_with_a_ticket_that_works_once(desk, api, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    desk.open()
    assert desk.token not in opened[0]
    assert desk.token in api.session.get(opened[0]).text
    assert api.session.get(opened[0]).status_code == 403


def test_bad_requests_name_their_cause(api):
    assert "score" in api("queue", 400, score="2")["error"]
    assert "page" in api("queue", 400, page="0")["error"]
    assert "no longer in the graph" in api("person", 400, key="nobody")["error"]
    pair = {"a_key": "a", "b_key": "b", "kind": ""}
    assert "one of confirm" in api.review("approve", pair, 400)["error"]
    assert "note" in api.review("confirm", pair, 400, note="x" * 20_001)["error"]
    assert api.session.post(f"{api.root}/api/review", data="{").status_code == 400


def test_a_port_in_use_is_named_and_closing_frees_it(workspace, desk, api):
    api("overview")
    with pytest.raises(InputError, match=f"Port {desk.port} cannot be used"):
        serve(workspace, port=desk.port)
    with pytest.raises(InputError, match="65535"):
        serve(workspace, port=70_000)
    desk.close()
    with serve(workspace, port=desk.port) as again:
        assert again.token != desk.token and Api(again)("overview")["leads"] == 0


@pytest.mark.skipif(os.name == "nt", reason="Ctrl+C cannot be sent to one process on Windows")
def test_the_command_prints_its_address_listens_on_loopback_and_stops_quietly(cli):
    # Tests run as a background job ignore Ctrl+C, and the command would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = cli.spawn("serve", "--json")
    signal.signal(signal.SIGINT, before)
    try:
        printed = json.loads(process.stdout.readline())
        sockets = psutil.Process(process.pid).net_connections()
        listening = [(each.family, *each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]
        assert listening == [(socket.AF_INET, "127.0.0.1", urlsplit(printed["url"]).port)]
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate(timeout=60)
    finally:
        process.kill()
    assert (process.returncode, rest) == (0, "")
    assert printed["token"] in printed["url"] and printed["token"] not in errors and "Traceback" not in errors


def test_an_open_page_leaves_a_stopped_database_alone_and_carries_on_after_a_restart(tmp_path):
    with Workspace(tmp_path / "local", local=True) as workspace, Workspace(tmp_path / "local") as other:
        try:
            with serve(workspace) as desk:
                api = Api(desk)
                assert api("watch")["leads"] == 0
                other.db_stop()
                assert "is stopped" in api("watch", 503)["error"]
                assert workspace.home.local.status() is None
                assert api("queue")["total"] == api("watch")["leads"] == 0
        finally:
            other.db_stop()
