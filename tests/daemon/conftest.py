import contextlib
import shutil
import sqlite3

import pytest

from appliance.audio import pcm
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.stt import Recogniser
from appliance.language.figures import Figured
from appliance.language.pack import load_language
from appliance.store import cache
from appliance.telephony.loopback import g711

MOST_TAKES = 8


@pytest.fixture
def data(tmp_path, tmp_path_factory):
    """Starts from the speech that earlier tests' daemons synthesised."""
    data, kept = tmp_path / "data", tmp_path_factory.getbasetemp() / cache.FILE_NAME
    data.mkdir()
    if kept.exists():
        shutil.copy(kept, data)
    yield data
    if not (made := data / cache.FILE_NAME).exists():
        return
    if not kept.exists():
        shutil.copy(made, kept)
    # Added to the rest, since a daemon drops what its own office does not say.
    with contextlib.closing(sqlite3.connect(kept)) as db, db:
        db.execute("ATTACH ? AS latest", (str(made),))
        db.execute("INSERT OR IGNORE INTO main.results SELECT * FROM latest.results")


@pytest.fixture(scope="session")
def transcribe():
    return Recogniser(installed_path(default_for("stt"))).transcribe


@pytest.fixture(scope="session")
def speak(voice, transcribe):
    return with_retakes(voice, transcribe)


def with_retakes(voice, transcribe):
    """The voice slurs a word now and then, at random. These tests are not about that, so it gets retakes.

    That takes a while, so call it before a call begins: the caller's packets share its thread.
    """

    def letters(text):
        return [each for each in Figured(text, load_language("en")).text if each.isalnum()]

    def best_take(text):
        for _ in range(MOST_TAKES):
            sound = voice.speak(text)
            on_the_line = pcm.resample(
                g711.decode(g711.encode(pcm.resample(sound, pcm.RATE, g711.RATE))), g711.RATE
            )
            if letters(transcribe(on_the_line)) == letters(text):
                break
        return sound

    return best_take
