import pytest

from tearsim.web.limits import SiteLimits


@pytest.fixture
def open_site(serve):
    """`open_site(**limits)` is a site as `tearsim serve` runs it."""
    return lambda url=None, **limits: serve(reach="serve", url=url, limits=SiteLimits(**limits))
