"""Opening the web edition. Build it first, and name its folder in MCLIB_SITE."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.course import NOTEBOOKS

needs_site = pytest.mark.skipif("MCLIB_SITE" not in os.environ, reason="MCLIB_SITE is not set")

SITE = Path(os.environ.get("MCLIB_SITE", "")).resolve()
LESSONS = [path.stem for path in NOTEBOOKS]
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def hosting(site):
    """The site's address on a plain static host, under a sub-path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()


@contextmanager
def visit(browser, name, root=None, **device):
    """Open a page with every request outside the site refused. Nothing may fail."""
    root, faults = root or SITE.as_uri(), []
    with browser.new_page(**device or DESKTOP) as page:
        page.route(lambda url: not url.startswith(root), lambda route: route.abort())
        if device.get("java_script_enabled", True):  # otherwise every script "fails"
            page.on("requestfailed", lambda request: faults.append(request.url))
        page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.goto(f"{root}/{quote(name)}.html")
        yield page
        assert faults == [], faults
