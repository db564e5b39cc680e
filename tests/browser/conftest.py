import os

import pytest
from playwright.sync_api import expect

from tools.lab import CHROMIUM, chromium, jupyterlab

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("MCLIB_REQUIRE_BROWSER"):
        pytest.skip("there is no chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with jupyterlab(browser, tmp_path_factory.mktemp("course")) as lab:
        yield lab
