"""Speech recognition with Parakeet, which needs help with short speech.

It cannot be told the language and guesses badly from a word or two, and it writes "Yeah." for much that it
cannot make out. So a lone word is weighed against the answers that callers usually give, and a doubtful clip
is heard a second time in other company.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from onnxruntime import RunOptions

from appliance.audio.mel import HOP
from appliance.audio.pcm import RATE, Samples, read_file
from appliance.engines.hints import Hints
from appliance.engines.receipt import loading
from appliance.engines.runtime import on_best_device
from appliance.engines.stt_features import Features, features_of, levelled, trimmed
from appliance.engines.transducer import FRAMES_A_STEP, Array, Transducer
from appliance.language.pack import PACKS, Language, load_language
from appliance.language.sounds import is_foreign, is_spelt_out
from appliance.language.text import plain

SHORTEST_S = 0.1
# With no dead silence around them, digits are repeated or dropped. Lone words and letters do better without.
PAD_S = 0.05
LONGEST_WORD_S = 1.2
LONGEST_HEARD_TWICE_S = 3
LONGEST_PIECE_S = 30  # Attention costs the square of the length.

# These are natural logs of odds, as are a language's `short_answers`.
_SURE = -0.7
_FOREIGN = -2.0
_NUMBER = 1.0

_NO_HINTS = Hints()


class Recogniser:
    """Loads Parakeet's folder. One serves every agent, whatever its language."""

    can_be_stopped = True

    def __init__(self, path: Path, device: str = "cpu") -> None:
        with loading(path):
            self._model, self.device = on_best_device(
                device, lambda: _on_cuda(path), lambda: Transducer(path)
            )

    def transcribe(self, samples: Samples, hints: Hints = _NO_HINTS, run: RunOptions | None = None) -> str:
        """Noise can come out as a word, so pass only what the voice detector took for speech.

        Setting `run.terminate`, from any thread, has it raise at the encoder's next operator.
        """
        hearing = _Hearing(self._model, load_language(hints.language), run)
        pieces = (piece for piece in _pieces(samples) if len(piece) >= SHORTEST_S * RATE and piece.any())
        texts = (hearing.text_of(trimmed(piece)) for piece in pieces)
        return hints.applied_to(" ".join(filter(None, texts)))


class _Hearing:
    def __init__(self, model: Transducer, language: Language, run: RunOptions | None) -> None:
        self._model, self._language = model, language
        self._encode = functools.partial(model.encode, run=run)

    def text_of(self, samples: Samples) -> str:
        pad = round(PAD_S * RATE) if len(samples) > LONGEST_WORD_S * RATE else 0
        features = features_of(np.pad(samples, pad))
        steps = self._encode(features)
        text = self._model.read(steps)
        if pad and is_spelt_out(text):
            return self._model.read(self._encode(features_of(samples))) or text
        if len(samples) > LONGEST_HEARD_TWICE_S * RATE:
            return text
        if len(text.split()) <= 1:
            return self._lone_word(text, steps, features)
        if is_foreign(text, self._language):
            again = self._read_after_greeting(samples)
            return again if again and not is_foreign(again, self._language) else text
        return text

    def _lone_word(self, text: str, steps: Array, features: Features) -> str:
        first, language = self._model.judge(steps), self._language
        if text and _odds(text, [first], language) > _SURE:
            return text
        usual = [f"{answer.capitalize()}." for answer in language.values.short_answers]
        best = max([text, *usual], key=lambda word: _odds(word, [first], language))
        if best and _odds(best, [first], language) > _SURE:
            return best
        # Followed by itself, a word is more like the sentences that the model was trained on.
        steps = self._encode(np.concatenate([features[len(features) % FRAMES_A_STEP :]] * 2))
        steps = steps[: len(steps) // 2]
        again = self._model.read(steps).rstrip(",")
        if not text and len(again.split()) > 1:
            return again  # It was a whole clause that got dropped.
        judges = [first, self._model.judge(steps)]
        return max([text, *usual, again, ""], key=lambda word: _odds(word, judges, language))

    def _read_after_greeting(self, samples: Samples) -> str:
        """A greeting settles the language of a clause. It is no use for a lone word, which gets dropped."""
        if (greeting := _greeting(self._language.code)) is None:
            return ""
        steps = self._encode(features_of(np.concatenate([greeting, levelled(samples)])))
        return self._model.read(steps, start=len(greeting) // (HOP * FRAMES_A_STEP) - 1).lstrip(".,!? ")


def _on_cuda(path: Path) -> Transducer:
    model = Transducer(path, "cuda")
    # The longest piece takes all the working memory that it will ever need, so a small card fails now.
    for seconds in (LONGEST_PIECE_S, 1):
        noise = np.random.default_rng(0).standard_normal(seconds * RATE, np.float32)
        if not np.isfinite(model.encode(features_of(noise))).all():
            raise ValueError("its float16 products overflow")
    return model


def _odds(text: str, judges: Sequence[Callable[[str], float]], language: Language) -> float:
    """How well a word fits the sound, however it is written, and how much it is to be expected."""
    values, word = language.values, plain(text)
    written = {text, word, *(word.capitalize() + mark for mark in ("", ".", ","))} if word else {""}
    fit = np.mean([np.logaddexp.reduce([judge(form) for form in sorted(written)]) for judge in judges])
    is_number = word in values.numbers.values or word in values.misheard_digits
    expected = values.short_answers.get(word, 0) + _NUMBER * is_number + _FOREIGN * is_foreign(word, language)
    return float(fit + expected)


@functools.cache
def _greeting(code: str) -> Samples | None:
    path = PACKS / code / "greeting.flac"
    return levelled(read_file(path)) if path.exists() else None


def _pieces(samples: Samples) -> Iterator[Samples]:
    """Cuts long audio at the quietest fifth of a second in the second half of each piece."""
    longest, frame = LONGEST_PIECE_S * RATE, RATE // 5
    while len(samples) > longest:
        energy = np.square(samples[longest // 2 : longest]).reshape(-1, frame).sum(axis=1)
        cut = longest // 2 + int(energy.argmin()) * frame + frame // 2
        yield samples[:cut]
        samples = samples[cut:]
    yield samples
