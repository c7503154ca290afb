"""Real JupyterLab on loopback."""

import json
import secrets
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from support.notebooks import METADATA, jupyter_environment
from support.table import eventually
from tearsim.web.server import listen

# Nothing here may reach for the internet.
OFFLINE = [
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """`lab(*cells)` saves a notebook and gives its address. Without a browser, no server is started."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex(16)
    with listen() as listener:
        port = listener.getsockname()[1]
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--expose-app-in-browser", *OFFLINE]
    flags.append("--ServerApp.jpserver_extensions=jupyter_lsp=False")
    environment = jupyter_environment(home) | {"JUPYTER_TOKEN": token}
    settings = Path(environment["JUPYTER_CONFIG_DIR"], "lab/user-settings/@jupyterlab/apputils-extension")
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')  # or a pop-up asks
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *flags], cwd=home, env=environment, stdout=log, stderr=log
        )

    def address():
        assert server.poll() is None, (home / "log").read_text()
        written = [path.read_text() for path in home.glob("*/jpserver-*.json")]
        return written and written[0].endswith("}") and json.loads(written[0])["url"]

    def save(*cells):
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=METADATA)
        nbformat.write(notebook, home / name)
        return f"{url}doc/tree/{name}?token={token}"

    try:
        url = eventually(address, seconds=120)
        yield save
    finally:
        server.terminate()
        server.wait(60)
