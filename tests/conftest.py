import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tearsim.cli.main import main

pytest_plugins = ["support.browser"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The default paper follows the locale, and the tests expect A4.
os.environ.pop("LC_ALL", None)
os.environ["LC_PAPER"] = "C"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `tearsim ARGS...` in this process, in an empty folder. A crash is raised, not swallowed."""
    monkeypatch.chdir(tmp_path)

    def run(*args, input=None):
        return CliRunner().invoke(main, [str(arg) for arg in args], input=input, catch_exceptions=False)

    return run
