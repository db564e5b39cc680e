import pytest

from tests.site.pages import SITE, hosting


@pytest.fixture(scope="module")
def hosted():
    with hosting(SITE) as root:
        yield root
