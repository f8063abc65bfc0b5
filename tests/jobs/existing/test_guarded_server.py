"""A server as its owner may well run it: read-only, and behind TLS from a private authority."""

import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pytest
from support.graphs import settings
from support.neo4j import point_at
from support.users_graph import build, mapping

from tiefinder import Workspace
from tiefinder.errors import StoreError
from tiefinder.graph.local.release.distribution import pinned_distribution
from tiefinder.graph.local.server import LocalServer
from tiefinder.jobs.desk.session import standing

GUARDS = {
    "server.databases.default_to_read_only": "true",
    "server.bolt.tls_level": "REQUIRED",
    "dbms.ssl.policy.bolt.enabled": "true",
    "dbms.ssl.policy.bolt.client_auth": "NONE",
    "dbms.ssl.policy.bolt.base_directory": "certificates",
}


def certify(folder, name, *options):
    files = ["-keyout", folder / f"{name}.key", "-out", folder / f"{name}.crt"]
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}"]
    subprocess.run([*command, *files, *options], check=True, capture_output=True)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is needed to make certificates")
    folder = tmp_path_factory.mktemp("certificates")
    for authority in ("authority", "stranger"):
        certify(folder, authority, "-addext", "keyUsage=keyCertSign")
    signed = ["-CA", folder / "authority.crt", "-CAkey", folder / "authority.key"]
    leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    certify(folder, "public", *signed, *leaf)
    (folder / "public.key").rename(folder / "private.key")
    return folder


@pytest.fixture(scope="module")
def guarded(certificates, tmp_path_factory):
    release = pinned_distribution()
    with Workspace(tmp_path_factory.mktemp("guarded"), local=True) as owner:
        try:
            build(owner)
        finally:
            owner.db_stop()
    folder = owner.home.local.home.folder
    shutil.copytree(certificates, folder / "certificates")
    server = LocalServer(folder, distribution=replace(release, settings=release.settings | GUARDS))
    yield server.start()
    server.stop()


@pytest.fixture
def visit(guarded, certificates, pytestconfig, monkeypatch, tmp_path):
    point_at(pytestconfig, monkeypatch, replace(guarded, uri=guarded.uri.replace("://", "+s://")))

    def opened(authority, text=""):
        trust = f"\n[server]\nca_certificate = '{certificates / authority}'" if authority else ""
        settings(Workspace(tmp_path / "visitor"), text + trust)
        return Workspace(tmp_path / "visitor")

    return opened


def test_leads_come_from_a_read_only_database(visit, tmp_path):
    with visit("authority.crt") as workspace:
        assert workspace.init(overwrite=True)["graph"].key == "personId"
    with visit("authority.crt", mapping("write = true")) as workspace:
        assert workspace.audit().empty
        told = standing(workspace.context())
        assert told["server_read_only"] and not told["writable"]
        workspace.score(write=False, limit=10, output=tmp_path / "leads.csv")
        assert len(pd.read_csv(tmp_path / "leads.csv")) == 10
        with pytest.raises(StoreError, match="--no-write"):
            workspace.score()


@pytest.mark.parametrize("authority", [None, "stranger.crt"])
def test_a_server_that_no_trusted_authority_vouches_for_is_refused(visit, authority):
    with visit(authority) as workspace, pytest.raises(StoreError, match="ca_certificate"):
        workspace.query("RETURN 1")
