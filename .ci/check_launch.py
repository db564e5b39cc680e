"""Run a command that opens JupyterLab, and check what it serves with and without its token."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import Request, urlopen

START = "00_start_here.ipynb"
PATIENCE = 900  # seconds; the command may have to install everything first
# These go in a file, so that the command stays exactly what a learner types.
SETTINGS = {
    "ServerApp": {"allow_root": True},
    "LabApp": {"open_browser": False},
    "LanguageServerManager": {"autodetect": False},  # stopped midway, it prints a traceback
}


def wait_for_server(process: subprocess.Popen[bytes], runtime: Path) -> tuple[str, str]:
    """Return the server's address and token, once it answers."""
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for file in runtime.glob("jpserver-*.json"):
            with suppress(OSError, ValueError):  # the file appears before the server listens
                server = json.loads(file.read_text())
                urlopen(server["url"] + "api", timeout=30).close()
                return server["url"], server["token"]
        time.sleep(0.5)
    sys.exit("JupyterLab did not start.")


def check(url: str, token: str) -> None:
    headers = {"Authorization": f"token {token}"}
    with urlopen(Request(url, headers=headers), timeout=60) as page:
        assert page.url == f"{url}lab/tree/{START}", f"It opens on {page.url}"
    contents = f"{url}api/contents/{START}"
    with urlopen(Request(contents, headers=headers), timeout=60) as reply:
        assert json.load(reply)["content"]["cells"], "The start notebook is empty."
    try:
        urlopen(contents, timeout=60).close()
    except HTTPError as refusal:
        if refusal.code != 403:
            raise
    else:
        sys.exit("JupyterLab served the notebook without a token.")
    print("JupyterLab opens on the start notebook, and refuses a request with no token.")


def main() -> None:
    with TemporaryDirectory() as folder:
        Path(folder, "jupyter_server_config.json").write_text(json.dumps(SETTINGS))
        env = os.environ | {"JUPYTER_CONFIG_DIR": folder, "JUPYTER_RUNTIME_DIR": folder}
        with subprocess.Popen(sys.argv[1:], env=env, start_new_session=True) as process:
            try:
                check(*wait_for_server(process, Path(folder)))
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGTERM)


if __name__ == "__main__":
    main()
