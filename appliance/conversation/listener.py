"""Follows the caller's speech through a turn, and asks for a transcript at the start of every pause."""

from dataclasses import dataclass

from appliance.config.listening import Listening
from appliance.conversation.events import Sound, Span, Whose

# A stretch that has been transcribed is not transcribed again, so a long turn costs no more at its end than
# a short one. But the recogniser needs context, so a stretch is closed only once it has some length.
_CLOSES_AFTER = ((3.5, 0.3), (5.0, 0.1))  # (seconds of speech, seconds of pause)
_LONGEST_STRETCH_S = 20.0
_WORTH_A_HEAD_START_S = 1.5  # A shorter stretch is transcribed before its pause could end the turn.
_LONGEST_FADE_S = 0.1  # Past that it is not the detector's lag, but a soft word.


@dataclass
class _Stretch:
    start: float
    span: Span | None = None  # set while the caller pauses, and for good once the stretch is closed
    text: str | None = None
    voiced_s: float = 0


class Listener:
    def __init__(self, settings: Listening) -> None:
        self._starts_at = settings.sensitivity
        self._ends_at = settings.speech_ends_at
        self._padding = settings.padding
        self._stretches: list[_Stretch] = []
        self._used_until = self._heard_again = 0.0
        self.speaking = False
        self.began = self.resumed = self.ended = 0.0
        self.longest_pause = 0.0
        self.whose: Whose = "doubtful"

    @property
    def active(self) -> bool:
        return bool(self._stretches)

    @property
    def span(self) -> Span:
        return Span(self.began, self.ended)

    @property
    def voiced_s(self) -> float:
        return sum(stretch.voiced_s for stretch in self._stretches)

    @property
    def latest_stretch(self) -> Span:
        return Span(self._stretches[-1].start, self.ended)

    @property
    def is_doubtful(self) -> bool:
        """Whether all of this turn may have come from somebody else in the room."""
        return self.active and self.whose != "caller"

    @property
    def words(self) -> str | None:
        """All that the caller has said in this turn; None while they speak or a transcript is due."""
        if self.speaking or any(stretch.text is None for stretch in self._stretches):
            return None
        return self.words_so_far

    @property
    def words_so_far(self) -> str:
        return " ".join(stretch.text for stretch in self._stretches if stretch.text)

    def wants(self, span: Span) -> bool:
        return any(stretch.span == span for stretch in self._stretches)

    def hear(self, sound: Sound, at: float, is_expected: bool = False) -> Span | None:
        """Returns the span to transcribe, where one has just ended."""
        # Within a turn, or after a question, speech is likelier than a noise, so less proof of it is needed.
        begins_at = (self._starts_at + self._ends_at) / 2 if self.active or is_expected else self._starts_at
        is_speech = sound.speech >= (self._ends_at if self.speaking else begins_at)
        if is_speech and (self.whose, sound.whose) == ("other", "caller"):
            self.reset()
            self._used_until = 0  # The caller began a moment before they were told apart.
        was_speaking = self.speaking
        self.speaking = is_speech and (self.whose, sound.whose) != ("caller", "other")
        if not self.speaking:
            return self._end_stretch(at) if was_speaking and not self._stretches[-1].span else None
        if not was_speaking:
            self._resume(at - sound.seconds)
        self.ended = at
        self._stretches[-1].voiced_s += sound.seconds
        self.whose = self.whose if sound.whose == "doubtful" else sound.whose
        if at - self._stretches[-1].start < _LONGEST_STRETCH_S:
            return self._anticipate(sound, at)
        span = self._end_stretch(at)
        self._stretches.append(_Stretch(at))
        return span

    def hear_again(self, at: float) -> Span | None:
        """Once in each pause, the latest stretch is transcribed anew, up to now."""
        if self._heard_again == self.ended:
            return None
        self._heard_again, self._stretches[-1].text = self.ended, None
        return self._end_stretch(at)

    def untranscribed(self, at: float) -> list[Span]:
        """Ends the turn here, as a dropped line does."""
        if self.speaking:
            self.speaking = False
            self._end_stretch(at)
        return [stretch.span for stretch in self._stretches if stretch.span and stretch.text is None]

    def transcribed(self, span: Span, text: str) -> None:
        for stretch in self._stretches:
            if stretch.span == span:
                stretch.text = text

    def reset(self) -> None:
        self._stretches.clear()
        self._used_until = self.ended
        self.speaking, self.whose = False, "doubtful"
        self.longest_pause = 0.0

    def _resume(self, at: float) -> None:
        self.resumed, self.longest_pause = at, max(self.longest_pause, (at - self.ended) * self.active)
        if not self._stretches:
            self.began = at
        elif self._is_worth_closing(self._stretches[-1], pause=at - self.ended):
            self._used_until = self.ended
        else:
            self._stretches[-1].span = self._stretches[-1].text = None
            return
        self._stretches.append(_Stretch(max(at - self._padding, self._used_until)))

    def _anticipate(self, sound: Sound, at: float) -> Span | None:
        stretch = self._stretches[-1]
        if not sound.is_fading or (stretch.span and at - stretch.span.end > _LONGEST_FADE_S):
            stretch.span = stretch.text = None
        if sound.is_fading and not stretch.span and at - stretch.start >= _WORTH_A_HEAD_START_S:
            return self._end_stretch(at)
        return None

    def _is_worth_closing(self, stretch: _Stretch, pause: float) -> bool:
        return any(stretch.voiced_s >= long and pause >= quiet for long, quiet in _CLOSES_AFTER)

    def _end_stretch(self, at: float) -> Span:
        stretch = self._stretches[-1]
        stretch.span = Span(stretch.start, at)
        return stretch.span
