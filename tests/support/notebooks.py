"""Running the notebooks. `make notebooks` runs this file, which stores fresh outputs in all, or those named."""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
#: Not a widget's view: without its kernel, Jupyter would show an error in place of the picture.
KEPT = ("image/png", "text/html", "text/markdown", "text/plain")
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def jupyter_environment(home):
    """Keeps Jupyter away from the user's own settings and history."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    return os.environ | {name: str(Path(home) / name.lower()) for name in names}


def executed(path):
    """The notebook after a run by this Python in an empty folder, with nothing that tells when or where."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, timeout=600, record_timing=False, store_widget_state=False, coalesce_streams=True)
    client.km = client.create_kernel_manager()
    client.km.kernel_spec.argv[0] = sys.executable
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        client.execute(cwd=folder, env=jupyter_environment(home) | {"TMPDIR": home})
        assert not any(Path(folder).iterdir()), f"{path.name} leaves files beside itself"
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {}
    for output in outputs(notebook):
        if "data" in output:
            output.data = {kind: data for kind, data in output.data.items() if kind in KEPT}
            output.metadata = {}
    return notebook


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or NOTEBOOKS:
        nbformat.write(executed(path), path)
        print(f"{path.name}: {path.stat().st_size // 1000} kB")
