import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from support.desk import Api

from tiefinder.web import serve

# The first explanation compiles the model's kernels, which on a busy machine takes a while.
PATIENCE_MILLISECONDS = 60_000
expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture
def desk(workspace):
    with serve(workspace) as running:
        yield running


@pytest.fixture
def api(desk):
    return Api(desk)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(program).exists():
            end = pytest.fail if os.environ.get("CI") else pytest.skip
            end("Chromium is not installed: put `chromium` on PATH, or run `playwright install chromium`")
        opened = playwright.chromium.launch(executable_path=program)
        yield opened
        opened.close()


@pytest.fixture
def tab(browser, desk):
    """A script error, a breach of the page's policy or a request elsewhere fails the test."""
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    own = f"http://127.0.0.1:{desk.port}/"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
