import os
import shutil

import pytest


@pytest.fixture(params=["light", "dark"])
def theme(request):
    return request.param


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Install Chromium, or set CHROMIUM to the path of a Chrome."
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=program))
        browser.close()
