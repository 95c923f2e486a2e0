import contextlib

import pytest

from appliance.store import database
from appliance.store.writer import Store


@pytest.fixture
def store(data):
    with contextlib.closing(Store(data)) as opened:
        yield opened


@pytest.fixture
def db(data):
    with contextlib.closing(database.connect(data)) as opened:
        yield opened
