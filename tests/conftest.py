import os
import shutil

import onnxruntime
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from appliance.engines.catalog import default_for, installed_path
from appliance.engines.tts import Voice
from tests.support import GARAGE

# Every test, and every process that it starts, sees the same box on any machine.
os.environ["DESKBELL_HARDWARE"] = (
    '{"memory_gb": 16, "cores": 2, "architecture": "x86_64", "accelerator": null}'
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("exploring", deadline=None, database=None, max_examples=1000)
settings.load_profile("seeded")
# Hypothesis mixes the constants of every loaded module into its examples, and has no setting against that.
# An edit anywhere, or another order of tests, would then change what a seeded test tries.
providers.is_local_module_file = lambda path: False


def pytest_collection_modifyitems(items):
    """The recogniser mishears a synthesised caller now and then, so a test by voice gets more tries."""
    by_voice = ("daemon", "listening", "outbound", "sound", "talk", "transfers", "web")
    for item in items:
        if "speak" in item.fixturenames and item.path.parent.name in by_voice:
            item.add_marker(pytest.mark.flaky(reruns=3))
        elif item.path.parent.name in ("telephony", "trunks"):  # real-time sound, beside CI's other lane
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture
def office(tmp_path):
    """A copy of the garage, free to edit."""
    return shutil.copytree(GARAGE, tmp_path / "office")


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture(scope="session")
def voice():
    onnxruntime.set_seed(0)  # Piper draws noise for each sentence
    return Voice(installed_path(default_for("tts")))


@pytest.fixture(scope="session")
def speak(voice):
    return voice.speak
