"""Recordings on a real disk."""

import contextlib
import threading
import wave
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
import soundfile

from appliance.audio.pcm import RATE
from appliance.daemon.recorder import Recorder
from appliance.store import recordings
from appliance.store.reader import newest_first
from appliance.store.writer import CallRecord, Store
from tests.support import deskbell, json_lines

CALLER, AGENT = 0.25, -0.5


@pytest.fixture
def store(data):
    with contextlib.closing(Store(data)) as opened:
        yield opened


class Session:
    def __init__(self, store):
        self.record = CallRecord(store, "sip", "", "", "desk", datetime.now(UTC))
        self.recorder, self._frame = Recorder(self.record), 0

    def talk(self, *steps):
        """Each step is what the recorder is told, and the seconds that then pass."""
        for order, seconds in steps:
            getattr(self.recorder, order)()
            for _ in range(round(seconds * 50)):
                self.recorder.add(*np.full((320, 2), (CALLER, AGENT), np.float32).T, self._frame)
                self._frame += 320
        return self


def named(data):
    return [record["recording"] for record in newest_first(data)]


def test_only_what_follows_the_notice_is_kept_of_the_caller_and_times_stay_true(store, data):
    Session(store).talk(
        ("pause", 1), ("stand_by", 1.5), ("roll", 1), ("pause", 2), ("roll", 0.5), ("pause", 1)
    )
    store.close()
    [path] = named(data)
    sound, rate = soundfile.read(path)
    parts = [((0, 0), 1), ((0, AGENT), 1.5), ((CALLER, AGENT), 1), ((0, 0), 2), ((CALLER, AGENT), 0.5)]
    assert np.array_equal(sound, np.concatenate([np.tile(both, (round(s * rate), 1)) for both, s in parts]))
    with wave.open(path) as file:
        assert (file.getnchannels(), file.getframerate(), file.getnframes()) == (2, RATE, 6 * RATE)
    assert [each.stat().st_mode & 0o777 for each in (Path(path), data / "recordings")] == [0o600, 0o700]
    assert path in deskbell("calls", "--data", data).stdout
    assert json_lines("calls", "--data", data.rename(moved := data.with_name("moved")))[0][
        "recording"
    ] == str(moved / "recordings" / Path(path).name)


def test_a_caller_who_is_never_told_leaves_no_file(store, data):
    Session(store).talk(("stand_by", 5), ("pause", 0))
    store.close()
    assert named(data) == [None]
    assert not (data / "recordings").exists()


@pytest.mark.parametrize("fault", ["in the way", "full", "low"])
def test_a_disk_that_takes_no_recording_costs_one_line_in_the_log(store, data, fault, caplog, monkeypatch):
    session = Session(store)
    if fault == "in the way":
        (data / "recordings").touch()
    elif fault == "full":
        (data / "recordings").mkdir()
        (data / session.record._recording).symlink_to("/dev/full")
    else:
        monkeypatch.setattr(recordings, "RESERVE_BYTES", 10**18)
    session.talk(("roll", 5), ("pause", 0)).record.finish("caller_hung_up", 5)
    store.close()
    [record] = newest_first(data)
    assert (record["outcome"], record["recording"]) == ("caller_hung_up", None)
    assert caplog.text.count("Cannot write the call's recording") == 1


def test_a_stalled_disk_loses_sound_rather_than_time_or_memory(data, caplog, monkeypatch):
    monkeypatch.setattr(recordings, "MOST_WAITING_S", 2)
    with contextlib.closing(Store(data)) as store:
        store.recordings._thread.submit((unstuck := threading.Event()).wait)
        Session(store).talk(("roll", 10), ("pause", 0))
        unstuck.set()
    assert soundfile.info(named(data)[0]).duration == 2
    assert "cannot keep up" in caplog.text
