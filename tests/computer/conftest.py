import pytest


@pytest.fixture(autouse=True)
def _compiled(compiled_search):
    pass
