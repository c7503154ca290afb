import pytest

import tearsim
from support.balance import DECK, QUICK, SHEET


@pytest.fixture(scope="session")
def report():
    return tearsim.balance(SHEET, deck=DECK, workers=1, **QUICK)


@pytest.fixture
def local_cluster(tmp_path):
    """Starts a Dask cluster that talks over loopback."""
    from distributed import LocalCluster

    def start(**size):
        loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
        quiet = {"scheduler_kwargs": {"dashboard": False}, "local_directory": tmp_path}
        return LocalCluster(**{"processes": False} | size, **loopback, **quiet)

    return start
