import pytest

from tests.messages.conftest import smtp, web  # noqa: F401


@pytest.fixture
def anyio_backend():
    return "asyncio"
