"""A real report in Chromium, opened from its files."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def report():
    folder = Path(os.environ.get("VERIFY_REPORT", "reports/html")).resolve()
    if not (folder / "index.html").is_file():
        pytest.fail(f"{folder} holds no report: run 'verify run', or set VERIFY_REPORT", pytrace=False)
    return folder


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.fail("chromium is not on PATH", pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def front_page(browser, report):
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.goto((report / "index.html").as_uri())
        yield page
