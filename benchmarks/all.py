"""Run every benchmark, one after another. Their figures are in docs/performance.md."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import shapely

HERE = Path(__file__).resolve()

print(f"Python {platform.python_version()}, Shapely {shapely.__version__}, {os.cpu_count()} {platform.machine()} cores")
failed = []
for script in sorted(set(HERE.parent.glob("*.py")) - {HERE, HERE.with_name("beside.py")}):
    print(f"\n== {script.name}", flush=True)
    if subprocess.run([sys.executable, script], check=False).returncode:
        failed.append(script.name)
sys.exit(f"These did not finish: {', '.join(failed)}" if failed else 0)
