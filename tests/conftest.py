import os

import pytest
from playwright.sync_api import expect

from tools.lab import BROWSER, PROGRAM, jupyterlab, launch

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not PROGRAM and not os.environ.get("MCLIB_REQUIRE_BROWSER"):
        pytest.skip(f"there is no {BROWSER} on PATH")
    with launch() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with jupyterlab(browser, tmp_path_factory.mktemp("course")) as lab:
        yield lab
