"""Has the model read the caller's words as they are spoken, so that only the last few are left at the end."""

from collections.abc import Callable

from appliance.conversation.events import Action, Glance, Span
from appliance.conversation.listener import Listener
from appliance.conversation.responder import Responder

EVERY_S = 0.6


class ReadAlong:
    def __init__(self, listener: Listener, responder: Responder, emit: Callable[[Action], None]) -> None:
        self._listener, self._responder, self._emit = listener, responder, emit
        self._awaited: Span | None = None
        self._read_until = 0.0

    def hear(self, at: float) -> None:
        listener, responder = self._listener, self._responder
        if not listener.speaking:
            self._awaited = None  # The pause's own transcription has replaced it.
            return
        is_due = at - max(self._read_until, listener.began) >= EVERY_S
        if is_due and not (self._awaited or responder.has_the_floor or responder.state.form):
            self._awaited = listener.latest_stretch
            self._emit(Glance(self._awaited))

    def transcribed(self, span: Span, text: str, earlier_words: str) -> None:
        if span == self._awaited:
            self._awaited, self._read_until = None, span.end
            so_far = f"{earlier_words} {self._listener.words_so_far} {text}"
            self._responder.author.read_along(self._responder.state, so_far)
