import pytest

from rubricspace.ui.practice import server


@pytest.fixture(autouse=True)
def _no_server_left_over():
    yield
    while server._SERVERS:
        server._SERVERS.popitem()[1].stop()
