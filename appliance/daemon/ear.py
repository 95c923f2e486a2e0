"""Turns the sound of a line into events for the conversation."""

import statistics
from collections import deque
from collections.abc import Callable

import numpy as np

from appliance.audio.cleaning import Cleaner
from appliance.audio.pcm import RATE, Samples, silence
from appliance.config.listening import Listening
from appliance.conversation.events import Sound, Span, Whose
from appliance.conversation.listener import Listener
from appliance.daemon.voices import Voices
from appliance.engines.vad import WINDOW, WINDOW_S, Vad
from appliance.engines.voiceprint import Voiceprinter
from appliance.language.text import words

_FRAME = RATE // 50
_WORTH_AN_ECHO_CHECK = 0.1
_CLEARLY_SPEECH = 0.9
_SYLLABLE = 8 * WINDOW
_STANDS_OUT_BY = 7.0  # dB over the noise
_SAME_WORD_S = 0.25
_CALLERS_PAUSE_S = 2.5  # within which their turn may go on
_WORDS_TO_KNOW_A_VOICE = 3
_KEPT_AFTER_S, _KEPT_BEFORE_S = 0.2, 0.3  # of a pause, around speech
_FADED_DB = 25  # under the loudest recent moment
_WAVERING = 0.99
_RECENT_DB_A_SECOND = 2


class Ear:
    def __init__(
        self, settings: Listening, vad: Vad, voiceprinter: Voiceprinter | None, anticipates: bool = False
    ) -> None:
        """Without a voiceprinter, every voice is the caller's. If it `anticipates`, it reports fading."""
        self.on_speech: Callable[[], None] = lambda: None
        self._anticipates, self._loudest = anticipates, -np.inf
        self._vad, self._speech_ends_at = vad.stream(), settings.speech_ends_at
        self._cleaner = Cleaner(settings.echo_cancellation, settings.noise_reduction, settings.gain_control)
        self._tape = self._cleaner.tape
        self._voices = voiceprinter and Voices(settings.other_voices, voiceprinter, self._tape)
        self._windows = 0
        self._spoke_at, self._caller_spoke_at = 0.0, -np.inf
        self._noise = deque([-np.inf], maxlen=round(6 / WINDOW_S))  # its level, between words
        self._long_pauses: deque[Span] = deque(maxlen=40)

    @property
    def seconds(self) -> float:
        """The call's clock. It runs on the line's sound, so the box's own delay never passes for a pause."""
        return self._tape.seconds

    def hear(self, heard: Samples, played: Samples) -> list[tuple[Sound, float]]:
        """Each window that this frame completes, with the time at which it ends."""
        return [self._sound(speech) for speech in self._vad.feed(self._cleaner.clean(heard, played))]

    def clip(self, span: Span) -> Samples:
        """With long pauses shortened: they cost the recogniser time, and make it drop words."""
        edges = [span.start]
        for pause in self._long_pauses:
            if span.start < pause.start and pause.end < span.end:
                edges += [pause.start + _KEPT_AFTER_S, pause.end - _KEPT_BEFORE_S]
        pieces = zip(edges[::2], [*edges[1::2], span.end], strict=True)
        return np.concatenate([self._tape.between(start, end) for start, end in pieces])

    def learn(self, span: Span, text: str) -> None:
        """From a transcript, what the caller sounds like."""
        if self._voices and len(words(text)) >= _WORDS_TO_KNOW_A_VOICE:
            self._voices.learn(span)

    def meet_a_new_voice(self) -> None:
        if self._voices:
            self._voices.forget()

    def forget(self) -> None:
        """For when the call is over: it holds megabytes, and its cycles may wait long for the collector."""
        self._cleaner.erase()
        self._voices = None

    def _sound(self, speech: float) -> tuple[Sound, float]:
        self._windows += 1
        at = self._windows * WINDOW_S
        if speech >= _WORTH_AN_ECHO_CHECK and self._cleaner.is_echo(WINDOW):
            speech = 0.0
        if speech < self._speech_ends_at:
            self._noise.append(self._cleaner.level(_SYLLABLE // 2))
            return Sound(speech, WINDOW_S), at
        if self._is_a_murmur(speech, at) or self._may_be_an_echo(at):
            return Sound(0, WINDOW_S), at
        whose = self._voices.whose(self._cleaner.level(_SYLLABLE), at) if self._voices else "caller"
        is_fading = self._anticipates and self._is_fading(speech, at)
        self._note_any_pause(whose, at)
        self.on_speech()
        return Sound(speech, WINDOW_S, whose, is_fading), at

    def _is_fading(self, speech: float, at: float) -> bool:
        """The detector takes some 90 ms to be sure of a pause. The level alone would cut soft syllables."""
        level = self._cleaner.level(WINDOW)
        self._loudest = max(level, self._loudest - _RECENT_DB_A_SECOND * (at - self._spoke_at))
        return speech < _WAVERING and level < self._loudest - _FADED_DB

    def _is_a_murmur(self, speech: float, at: float) -> bool:
        """A crowd must not begin a turn. A caller's soft last words, or a clear voice after music, may."""
        if speech >= _CLEARLY_SPEECH or at - self._caller_spoke_at < _CALLERS_PAUSE_S:
            return False
        return self._cleaner.level(_SYLLABLE // 2) < statistics.median(self._noise) + _STANDS_OUT_BY

    def _may_be_an_echo(self, at: float) -> bool:
        return at - self._spoke_at > _SAME_WORD_S and not self._cleaner.is_louder_than_any_echo()

    def _note_any_pause(self, whose: Whose, at: float) -> None:
        if whose == "caller":
            self._caller_spoke_at = at
        if whose == "other" and at - self._caller_spoke_at < _CALLERS_PAUSE_S:
            return
        if at - self._spoke_at > _KEPT_AFTER_S + _KEPT_BEFORE_S:
            self._long_pauses.append(Span(self._spoke_at, at))
        self._spoke_at = at


def clips_in(recording: Samples, ear: Ear, listener: Listener) -> list[Samples]:
    """The stretches of a recording that would be transcribed, if it were one turn of a call."""
    padded, by_start = np.concatenate([recording, silence(0.7)]), {}
    for frame in padded[: len(padded) - len(padded) % _FRAME].reshape(-1, _FRAME):
        for sound, at in ear.hear(frame, frame * 0):
            if span := listener.hear(sound, at):
                by_start[span.start] = ear.clip(span)
    return list(by_start.values())
