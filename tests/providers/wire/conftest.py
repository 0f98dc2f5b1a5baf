import pytest

from providers import wire


@pytest.fixture(autouse=True)
async def _close_connections():
    yield
    await wire.close()
