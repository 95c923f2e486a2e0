"""Short speech on a telephone line."""

import numpy as np
import onnxruntime
import pytest

from appliance.audio.pcm import RATE, resample, silence
from appliance.engines.catalog import default_for, installed_path
from appliance.engines.stt import Recogniser, _Hearing
from appliance.engines.stt_features import features_of, trimmed
from appliance.engines.stt_folders import open_recogniser
from appliance.engines.tts import Voice
from appliance.language.pack import available, load_language
from appliance.language.text import plain
from appliance.telephony.loopback import g711

CLAUSE = "Can you send me a new one?"
ANSWERS = ["Yes.", "No.", "Stop.", "Wait."]
OTHER_WORDS = ["Tuesday.", "Seven.", "Nothing."]


@pytest.fixture(scope="module")
def speak():
    """Piper draws noise for each line, so these are spoken once, whatever other tests have run."""
    onnxruntime.set_seed(0)
    voice = Voice(installed_path(default_for("tts")))
    return {line: voice.speak(line) for line in [*ANSWERS, *OTHER_WORDS, CLAUSE]}.get


@pytest.fixture(scope="module")
def recogniser():
    return open_recogniser(installed_path(default_for("stt")))


@pytest.fixture(scope="module")
def model(recogniser):
    return recogniser._model


def on_the_line(speech, before=0.5, after=0.05, hiss=0.002):
    samples = np.concatenate([silence(before), speech, silence(after)])
    samples += np.random.default_rng(0).normal(0, hiss, len(samples)).astype(np.float32)
    return resample(g711.decode(g711.encode(resample(samples, RATE, g711.RATE))), g711.RATE)


def test_the_catalogs_parakeet_is_not_left_to_sherpa(recogniser):
    assert isinstance(recogniser, Recogniser)


@pytest.mark.parametrize("word", ANSWERS)
@pytest.mark.parametrize(("before", "after"), [(0, 0), (0.5, 0.05), (4, 4)])
def test_a_lone_word_is_heard_whatever_the_silence_around_it(recogniser, speak, word, before, after):
    heard = recogniser.transcribe(on_the_line(speak(word), before, after))
    assert set(plain(heard).split()) == {plain(word)}  # A drawn-out "no" may be written twice.


@pytest.mark.parametrize("word", OTHER_WORDS)
def test_other_words_do_not_become_the_usual_answers(recogniser, speak, word):
    assert plain(recogniser.transcribe(on_the_line(speak(word)))) not in {"", "yeah", *map(plain, ANSWERS)}


def test_the_greeting_is_left_out_of_what_follows_it(recogniser, speak):
    hearing = _Hearing(recogniser._model, load_language("en"), None)
    heard = hearing._read_after_greeting(trimmed(on_the_line(speak(CLAUSE))))
    assert heard.lower().startswith("can you send me")


def test_a_transcription_can_be_stopped_and_the_next_is_whole(recogniser, speak):
    stopped, speech = onnxruntime.RunOptions(), on_the_line(speak(CLAUSE))
    whole = recogniser.transcribe(speech)
    stopped.terminate = True
    with pytest.raises(Exception, match="terminate"):
        recogniser.transcribe(speech, run=stopped)
    assert recogniser.transcribe(speech) == whole != ""


def test_what_was_said_is_likelier_than_what_was_not(model, speak):
    steps = model.encode(features_of(trimmed(on_the_line(speak(CLAUSE)))))
    judge = model.judge(steps)
    assert (
        0 >= judge(model.read(steps)) > max(map(judge, ["Can you lend me a blue one?", "Can you", "", "猫"]))
    )


@pytest.mark.parametrize("code", available())
def test_every_short_answer_can_be_written_in_tokens(model, code):
    for answer in load_language(code).values.short_answers:
        assert model._tokens_of(answer.capitalize())


def test_trimming_keeps_the_word_and_little_else(speak):
    word = speak("Stop.")
    assert len(word) <= len(trimmed(on_the_line(word, 3, 3, 0))) < len(word) + RATE


def test_trimming_spares_the_soft_start_of_a_sentence_in_noise(voice):
    sentence = np.concatenate([voice.speak("Hi, my name is") * 0.1, voice.speak("Linda Garcia.")])
    assert len(trimmed(on_the_line(sentence, 0.2, 0.2, 0.02))) >= len(sentence)


@pytest.mark.parametrize("samples", [np.ones(RATE // 10), np.eye(1, RATE, RATE - 1)[0], np.full(RATE, 1e-30)])
def test_odd_sound_gives_no_answer(recogniser, samples):
    assert plain(recogniser.transcribe(samples.astype(np.float32))) not in {"yes", "yeah", "no"}
