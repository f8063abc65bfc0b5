import hashlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from support.local import contents

from tiefinder.errors import StoreError
from tiefinder.graph.local.release.distribution import VERSION, pinned_distribution
from tiefinder.graph.local.release.download import Jar, cache_folder, fetch, pinned_jars

FILES = {"a.jar": b"first" * 50_000, "b.jar": b"second"}
JARS = [Jar(hashlib.sha256(data).hexdigest(), len(data), name) for name, data in FILES.items()]


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    folder, asked = tmp_path / "mirror", []
    folder.mkdir()
    for name, data in FILES.items():
        (folder / name).write_bytes(data)

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("TIEFINDER_MAVEN_REPOSITORY", f"http://me:secret@127.0.0.1:{http.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield SimpleNamespace(folder=folder, asked=asked, http=http)
        http.shutdown()


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def real_cache():
    pinned_distribution()
    return cache_folder()


def jars_in(folder):
    return {name: data for name, data in contents(folder).items() if name != "download.lock"}


def test_two_commands_at_once_download_each_jar_once(mirror, cache):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(fetch, [JARS] * 2, [cache] * 2))
    assert results == [(cache / "a.jar", cache / "b.jar")] * 2
    assert jars_in(cache) == FILES
    assert sorted(mirror.asked) == ["/a.jar", "/b.jar"]


def test_an_interrupted_download_goes_on_from_where_it_was(mirror, cache):
    cache.mkdir()
    (cache / "a.jar.part").write_bytes(b"fir")
    (cache / "b.jar").write_bytes(FILES["b.jar"])
    fetch(JARS, cache)
    assert (jars_in(cache), mirror.asked) == (FILES, ["/a.jar"])


def test_a_tampered_jar_is_fetched_again(mirror, cache):
    fetch(JARS, cache)
    (cache / "b.jar").write_bytes(b"SECOND")
    fetch(JARS, cache)
    assert jars_in(cache) == FILES


@pytest.mark.parametrize("sent", [b"SECOND", b"sec", b"second and more" * 10_000])
def test_a_jar_that_is_not_the_pinned_one_is_never_kept(mirror, cache, sent):
    (mirror.folder / "b.jar").write_bytes(sent)
    with pytest.raises(StoreError, match=r"b\.jar .* differs from its pinned SHA-256"):
        fetch(JARS[1:], cache)
    assert jars_in(cache) == {}


def test_being_offline_says_what_to_do_and_keeps_the_mirrors_password(mirror, cache):
    mirror.http.shutdown()
    mirror.http.server_close()
    with pytest.raises(StoreError, match=r"cannot be reached.*TIEFINDER_MAVEN_REPOSITORY.*copy") as refusal:
        fetch(JARS, cache)
    assert "secret" not in str(refusal.value)


def test_a_copied_cache_needs_no_network_and_is_checked(real_cache, mirror, cache, monkeypatch):
    shutil.copytree(real_cache / f"neo4j-{VERSION}", cache / f"neo4j-{VERSION}")
    monkeypatch.setenv("TIEFINDER_CACHE", str(cache))
    jars = pinned_distribution().jars
    assert all(jar.is_relative_to(cache) for jar in jars)
    assert mirror.asked == []

    jars[0].write_bytes(jars[0].read_bytes()[::-1])
    with pytest.raises(StoreError, match=f"{jars[0].name} differs from its pinned SHA-256.*answered 404"):
        pinned_distribution()
    shutil.rmtree(cache)


def test_the_pins_are_of_this_release_and_their_names_do_not_collide():
    names = [jar.name for jar in pinned_jars()]
    assert f"neo4j-{VERSION}.jar" in names
    assert len(names) == len(set(names))


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
@pytest.mark.parametrize("fault", ["does not exist", "gave no trusted TLS connection"])
def test_a_wrong_certificate_file_is_named(mirror, cache, tmp_path, monkeypatch, variable, fault):
    if fault != "does not exist":
        (tmp_path / "ca.pem").write_text("no certificate")
    monkeypatch.setattr("urllib3.Retry.sleep", lambda *_: None)
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
    monkeypatch.setenv("TIEFINDER_MAVEN_REPOSITORY", f"https://127.0.0.1:{mirror.http.server_port}")
    with pytest.raises(StoreError, match=f"{variable} names .*ca.pem, which {fault}. Unset it"):
        fetch(JARS, cache)


def test_only_a_full_disk_is_advised_to_make_room(mirror, cache, monkeypatch):
    cache.write_text("a file")
    with pytest.raises(StoreError, match=r"File exists\. Set TIEFINDER_CACHE"):
        fetch(JARS, cache)
    cache.unlink()
    monkeypatch.setenv("TIEFINDER_MAVEN_REPOSITORY", "me:secret@127.0.0.1")
    with pytest.raises(StoreError, match=r"malformed\. Check TIEFINDER_MAVEN_REPOSITORY") as refusal:
        fetch(JARS, cache)
    assert "secret" not in str(refusal.value)
