"""Runs Parakeet's three graphs. Unlike sherpa-onnx, this can tell how likely any given text is.

Parakeet is a token-and-duration transducer. From one step of sound and the tokens so far, its joiner gives
the next token or a blank, and how many steps to move on.
"""

import functools
import itertools
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import RunOptions

from appliance.engines.runtime import cores, open_session
from appliance.engines.stt_features import Features

Array = NDArray[np.float32]
Tokens = tuple[int, ...]

FRAMES_A_STEP = 8
_STATE = (2, 1, 640)
_DURATIONS = 5
_MOST_TOKENS_A_STEP = 5
_WORD_START = "\N{LOWER ONE EIGHTH BLOCK}"
_HOPELESS = -12.0  # A text whose start has a lower log probability is not followed to its end.


class Transducer:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._encoder = open_session(folder / "encoder.int8.onnx", cores(), device)
        # These are small and run once a token, so they stay on the CPU.
        self._decoder = open_session(folder / "decoder.int8.onnx", threads=1)
        self._joiner = open_session(folder / "joiner.int8.onnx", threads=1)
        lines = (folder / "tokens.txt").read_text(encoding="utf-8").splitlines()
        self._pieces = [line.rpartition(" ")[0] for line in lines]
        self._numbers = {piece: number for number, piece in enumerate(self._pieces)}
        self._blank = len(self._pieces) - 1
        self._predicted = functools.lru_cache(maxsize=256)(self._predict)

    def encode(self, features: Features, run: RunOptions | None = None) -> Array:
        """A row for every step of 80 ms. Nearly all the time goes here."""
        inputs = {"audio_signal": features.T[None], "length": np.array([len(features)], np.int64)}
        steps: Array = self._encoder.run(["outputs"], inputs, run)[0][0].T
        return steps

    def read(self, steps: Array, start: int = 0) -> str:
        """The text that comes of taking the likeliest token each time, less what precedes step `start`."""
        tokens: Tokens = ()
        text = ""
        at = written_here = 0
        while at < len(steps):
            pieces, durations = self._join(steps[at : at + 1], tokens)
            token, duration = int(pieces.argmax()), int(durations.argmax())
            if token != self._blank:
                tokens += (token,)
                text += self._pieces[token] if at >= start else ""
                written_here += 1
            if duration or token == self._blank or written_here == _MOST_TOKENS_A_STEP:
                at, written_here = at + max(duration, 1), 0
        return text.replace(_WORD_START, " ").strip()

    def judge(self, steps: Array) -> Callable[[str], float]:
        """Gives the log probability that these steps say just some text, summed over all its timings."""
        end = len(steps)

        @functools.cache
        def after(tokens: Tokens) -> tuple[Array, Array, Array] | None:
            """With these written: the odds of being at each step, and there of each token and duration."""
            at = np.full(end + _DURATIONS, -np.inf, np.float32)
            if not tokens:
                at[0] = 0
            elif before := after(tokens[:-1]):
                was_at, pieces, durations = before
                for duration in range(_DURATIONS):
                    reached = at[duration : duration + end]
                    moved = was_at[:end] + pieces[:, tokens[-1]] + durations[:, duration]
                    np.logaddexp(reached, moved, out=reached)
            if at.max() < _HOPELESS:
                return None
            pieces, durations = map(_log_softmax, self._join(steps, tokens))
            for step in range(end):
                reached = at[step + 1 : step + _DURATIONS]  # A blank always moves on.
                np.logaddexp(reached, at[step] + pieces[step, self._blank] + durations[step, 1:], out=reached)
            return at, pieces, durations

        def log_probability(text: str) -> float:
            tokens = self._tokens_of(text)
            finished = None if tokens is None else after(tokens)
            return max(float(np.logaddexp.reduce(finished[0][end:])), _HOPELESS) if finished else _HOPELESS

        return log_probability

    def _tokens_of(self, text: str) -> Tokens | None:
        """Byte-pair encoding: the list has the pieces in the order of their merging."""
        pieces = list("".join(_WORD_START + word for word in text.split()))
        while merges := [
            (self._numbers[left + right], at)
            for at, (left, right) in enumerate(itertools.pairwise(pieces))
            if left + right in self._numbers
        ]:
            _, at = min(merges)
            pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
        return tuple(self._numbers[p] for p in pieces) if self._numbers.keys() >= set(pieces) else None

    def _join(self, steps: Array, tokens: Tokens) -> tuple[Array, Array]:
        inputs = {"encoder_outputs": steps[..., None], "decoder_outputs": self._predicted(tokens)[0]}
        scores = self._joiner.run(None, inputs)[0][:, 0, 0]
        return scores[:, :-_DURATIONS], scores[:, -_DURATIONS:]

    def _predict(self, tokens: Tokens) -> list[Array]:
        """The prediction network's output after these tokens, and the two parts of its state."""
        hidden, cell = self._predicted(tokens[:-1])[1:] if tokens else [np.zeros(_STATE, np.float32)] * 2
        inputs = {
            "targets": np.array([tokens[-1:] or [self._blank]], np.int32),
            "target_length": np.ones(1, np.int32),
            "hidden": hidden,
            "cell": cell,
        }
        outputs: list[Array] = self._decoder.run(["outputs", "next_hidden", "next_cell"], inputs)
        return outputs


def _log_softmax(scores: Array) -> Array:
    scores = scores - scores.max(axis=1, keepdims=True)
    logs: Array = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
    return logs
