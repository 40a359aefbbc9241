import pytest

from kropki.computer.player import warm_up


@pytest.fixture(scope="package", autouse=True)
def compiled_code():
    warm_up()
