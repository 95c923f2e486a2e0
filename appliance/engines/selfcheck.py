"""Puts each model to a small test, because one can be silently wrong on one kind of CPU."""

import difflib
import functools
import math
import re
import sys
from collections.abc import Callable, Sequence

import numpy as np

from appliance.audio.pcm import RATE, Samples, silence
from appliance.engines.catalog import Model, default_for, installed_path
from appliance.engines.embedding import Embedder
from appliance.engines.hints import Hints
from appliance.engines.intonation import Intonation
from appliance.engines.llm import EngineDownError, LanguageModel, run_to_end
from appliance.engines.reader import Reader
from appliance.engines.receipt import distrust
from appliance.engines.stt import Recogniser
from appliance.engines.tts import Voice, open_voice
from appliance.engines.vad import Vad
from appliance.engines.voiceprint import Voiceprinter
from appliance.errors import DeskbellError

SENTENCE = "Thank you for calling, the office is open every morning and we will be happy to help you."


def self_check(models: Sequence[Model], report: Callable[[str], None]) -> None:
    """Raises DeskbellError for the first model that gives a wrong result."""

    @functools.cache
    def read_back(voice: Model, recogniser: Model) -> None:
        sentence, language = voice.sample or SENTENCE, voice.languages[0]
        speech = open_voice(installed_path(voice)).speak(sentence, language=language)
        heard = Recogniser(installed_path(recogniser)).transcribe(speech, Hints(language))
        _require(_is_alike(sentence, heard), f'"{sentence}" was read back as "{heard}"', voice, recogniser)
        report(f'Spoke a sentence and read it back: "{heard}"')

    for model in models:
        report(f"Checking {model.id} on this CPU")
        match model.role:
            case "stt":
                read_back(default_for("tts"), model)
            case "tts":
                read_back(model, default_for("stt"))
            case "vad":
                _check_vad(model)
            case "speaker":
                _check_voiceprints(model)
            case "turn":
                _check_intonation(model)
            case "embedding" | "routing":
                _check_embedding(model)
            case "reading":
                _check_reader(model)
            case "llm":
                _check_language_model(model)


def check_speech_on_cuda() -> None:
    """For a fresh process, which has imported the onnxruntime that is to be checked."""
    voice = Voice(installed_path(default_for("tts")), "cuda")
    recogniser = Recogniser(installed_path(default_for("stt")), "cuda")
    if "cpu" in (voice.device, recogniser.device):
        sys.exit("The speech models did not load on the GPU.")
    heard = recogniser.transcribe(voice.speak(SENTENCE))
    if not _is_alike(SENTENCE, heard):
        sys.exit(f'On the GPU, "{SENTENCE}" was read back as "{heard}".')


def _is_alike(sentence: str, heard: str) -> bool:
    """The voice varies from one run to the next, so a word or two may differ. A fault gives nonsense."""
    return difflib.SequenceMatcher(None, _words(sentence), _words(heard)).ratio() >= 0.8


def _check_vad(model: Model) -> None:
    probabilities = Vad(installed_path(model)).stream().feed(silence(1))
    _require(all(probability < 0.2 for probability in probabilities), "it heard speech in silence", model)


def _check_voiceprints(model: Model) -> None:
    voiceprinter = Voiceprinter(installed_path(model))
    low, also_low, high = (voiceprinter.voiceprint(_buzz(pitch, pitch)) for pitch in (120, 125, 240))
    alike, unlike = float(low @ also_low), float(low @ high)
    _require(alike > 0.95 and unlike < 0.85, "it cannot tell a low voice from a high one", model)


def _check_intonation(model: Model) -> None:
    intonation = Intonation(installed_path(model))
    # These answers are known rather than meaningful. Where int8 overflows, the glide gets 0.92 for 0.1.
    steady, glide = intonation.finished(_buzz(120, 120)), intonation.finished(_buzz(220, 110))
    _require(steady > 0.9 and glide < 0.6, "it gives the wrong answers for two known sounds", model)


def _check_embedding(model: Model) -> None:
    texts = ["What time do you open?", "What are your opening hours?", "My dog ate a banana."]
    asked, alike, unlike = Embedder(installed_path(model)).embed(texts)
    _require(asked @ alike > 0.6 and asked @ unlike < 0.3, "it cannot tell like sentences from unlike", model)


def _check_reader(model: Model) -> None:
    reader, question = Reader(installed_path(model)), "where can i park?"
    told = ["Parking is behind the building.", "You can park in the yard.", "My dog ate a banana."]
    answered, also, not_answered = (reader.read(question, passage) for passage in told)
    apart = math.dist(answered, also) < math.dist(answered, not_answered) / 1.5
    _require(apart, "it cannot tell an answer from another sentence", model)


def _check_language_model(model: Model) -> None:
    language_model = LanguageModel(installed_path(model), step_deadline_s=60)  # Set-up may share the cores.
    language_model.start()
    try:
        for country, right in (("France", 0), ("Italy", 1)):
            question = f"What is the capital of {country}?"
            steps = language_model.weigh(
                [("system", "Answer in one word.")], question, ["Paris", "Rome", "London"]
            )
            _require(run_to_end(steps)[right] > 0.9, f"it does not know the capital of {country}", model)
    except EngineDownError as error:
        _require(False, str(error), model)
    finally:
        language_model.close()


def _buzz(from_hz: float, to_hz: float) -> Samples:
    """A second of sawtooth, which has a voice's harmonics and is the same on every run."""
    cycles = np.linspace(from_hz, to_hz, RATE).cumsum() / RATE
    return np.asarray(0.2 * (cycles % 1 - 0.5), np.float32)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _require(passed: bool, fault: str, *models: Model) -> None:
    if passed:
        return
    for model in models:
        distrust(model.folder)
    names = " and ".join(model.id for model in models)
    raise DeskbellError(
        f"The check of {names} failed: {fault}. Run `deskbell setup` again. If it fails again, "
        "the model is wrong on this kind of CPU: please report that, with the output of `lscpu`."
    )
