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
def browser(pytestconfig):
    """A stock Firefox is driven by WebDriver BiDi. "Unknown command" means that Playwright is too new.

    For Firefox 153: uv run --with "playwright==1.62.*" python -m pytest tests/web --browser firefox
    """
    name = pytestconfig.getoption("--browser")
    with sync_playwright() as playwright:
        stock = shutil.which(f"{name}-esr") or shutil.which(name)
        program = stock or playwright[name].executable_path
        if not Path(program).exists():
            end = pytest.fail if os.environ.get("CI") else pytest.skip
            end(f"{name.title()} is not installed: put `{name}` on PATH, or run `playwright install {name}`")
        channel = "moz-firefox" if stock and name == "firefox" else None
        opened = playwright[name].launch(executable_path=program, channel=channel)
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
