from unittest.mock import Mock

import numpy as np
import pytest
from pydantic import ValidationError

from appliance.audio import echo
from appliance.audio.cleaning import Cleaner
from appliance.audio.pcm import RATE, silence
from appliance.config.listening import Listening
from appliance.conversation.listener import Listener
from appliance.daemon.ear import clips_in
from appliance.daemon.senses import Senses
from appliance.engines.scheduler import Scheduler
from bench.playback import senses

FRAME = RATE // 50


def cleaned(cleaner, heard, played=None):
    played = heard * 0 if played is None else played
    for start in range(0, min(len(heard), len(played)) - FRAME, FRAME):
        cleaner.clean(heard[start : start + FRAME], played[start : start + FRAME])
        cleaner.is_echo(FRAME)
    return cleaner.tape.last(RATE)


def decibels(samples):
    return 10 * np.log10(np.square(samples).mean() + 1e-12)


@pytest.fixture(scope="module")
def agent(voice):
    return voice.speak("We are open from nine to five on weekdays, and free parking is behind the building.")


def test_a_caller_with_no_echo_is_left_untouched(agent, voice):
    caller = np.resize(voice.speak("Excuse me, I wanted to ask about something else."), len(agent))
    assert np.isin(cleaned(Cleaner(False, None, False), caller, agent), caller).all()


def test_an_echo_is_cancelled_once_it_is_found(agent):
    heard = np.concatenate([silence(0.2), agent * 0.3])
    assert decibels(cleaned(Cleaner(False, None, False), heard, agent)) < decibels(heard) - 25


def test_a_word_over_a_steady_echo_is_left_whole(agent, voice):
    played, word = np.tile(agent, 2), voice.speak("Stop!")[: RATE // 2]
    heard = np.concatenate([silence(0.2), played * 0.3])[: len(played)]
    heard[-RATE : len(word) - RATE] += word
    assert decibels(cleaned(Cleaner(False, None, False), heard, played)) == pytest.approx(
        decibels(np.pad(word, (0, RATE - len(word)))), abs=1.5
    )


def test_nothing_echoes_while_nothing_is_played(agent):
    assert echo.likeness(agent[: echo.WINDOW], silence(1)) == echo.Likeness()


def test_each_level_of_noise_reduction_takes_more_away():
    noise = np.random.default_rng(0).normal(0, 0.02, 4 * RATE).astype(np.float32)
    left = [decibels(cleaned(Cleaner(False, level, False), noise)) for level in (None, 0, 1, 2, 3)]
    assert (np.diff(left) < -1).all()


def test_gain_control_raises_a_faint_caller_but_not_their_known_level(agent):
    faint = np.tile(agent, 2) * 0.05
    plain, raised = Cleaner(False, None, False), Cleaner(False, None, True)
    assert decibels(cleaned(raised, faint)) > decibels(cleaned(plain, faint)) + 10
    assert raised.level(RATE) == pytest.approx(plain.level(RATE), abs=3)


def test_a_long_pause_is_shortened_for_the_recogniser(voice):
    part = voice.speak("Three one two.")
    recording = np.concatenate([silence(1), part, silence(2), part])
    [clip] = clips_in(recording, senses().ear(Listening()), Listener(Listening()))
    assert 2 * len(part) < len(clip) < 2 * len(part) + 1.5 * RATE


@pytest.mark.parametrize(
    ("anticipates", "noise", "fades"), [(True, 1e-4, True), (True, 0.05, False), (False, 1e-4, False)]
)
def test_on_a_quiet_line_a_fade_is_reported_before_the_pause(agent, anticipates, noise, fades):
    recording = np.concatenate([agent, silence(1)])
    recording += np.random.default_rng(0).normal(0, noise, len(recording)).astype(np.float32)
    ear, frames = (
        senses().ear(Listening(), anticipates),
        np.split(recording, range(FRAME, len(recording), FRAME)),
    )
    speech = [
        sound for frame in frames[:-1] for sound, _ in ear.hear(frame, frame * 0) if sound.speech > 0.35
    ]
    assert speech[-1].is_fading == fades
    assert sum(sound.is_fading for sound in speech) < len(speech) / 4


def test_a_voice_no_louder_than_the_tone_before_it_is_heard(voice):
    word = voice.speak("Hello, this is the front desk.")
    tone = (np.sin(np.arange(6 * RATE) * 0.17) * word.std() * 2).astype(np.float32)
    [clip] = clips_in(np.concatenate([tone, word]), senses().ear(Listening()), Listener(Listening()))
    assert len(clip) >= len(word)


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("noise_reduction", "off", None),
        ("noise_reduction", "false", None),
        ("noise_reduction", "0", 0),
        ("noise_reduction", "3", 3),
        ("other_voices", "Off", "off"),
        ("other_voices", "false", "off"),
        ("end_confidence", "Auto", None),
        ("end_sensitivity", "0.2", 0.2),
    ],
)
def test_settings_as_people_type_them(key, typed, value):
    assert getattr(Listening.model_validate({key: typed}), key) == value


@pytest.mark.parametrize(
    ("key", "typed", "advice"),
    [
        ("noise_reduction", "4", "off, or 0 to 3"),
        ("noise_reduction", "on", "off, or 0 to 3"),
        ("other_voices", "loud", "balanced"),
        ("sensitivity", "high", "between 0 and 1"),
        ("end_confidence", "50", "between 0 and 1"),
        ("end_silence", "700", "for 700 ms, write 0.7"),
    ],
)
def test_a_wrong_setting_is_refused_with_advice(key, typed, advice):
    with pytest.raises(ValidationError, match=advice):
        Listening.model_validate({key: typed})


def test_idle_work_is_held_back_by_speech_but_not_by_silence(agent):
    scheduler = Mock(Scheduler)
    ear = Senses(scheduler).ear(Listening())
    clips_in(silence(1), ear, Listener(Listening()))
    scheduler.expect_work.assert_not_called()
    clips_in(agent, ear, Listener(Listening()))
    scheduler.expect_work.assert_called()
