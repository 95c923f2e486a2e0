"""Who has the floor: when the caller's turn is over, and when the agent gives way to them."""

from collections.abc import Callable
from dataclasses import replace

from appliance.config.agent import Agent
from appliance.conversation import events as e
from appliance.conversation.barge_in import BargeIn
from appliance.conversation.heed import Heed
from appliance.conversation.listener import Listener
from appliance.conversation.moves import Patience
from appliance.conversation.pauses import Pauses
from appliance.conversation.read_along import ReadAlong
from appliance.conversation.remark import read_remark
from appliance.conversation.responder import Responder
from appliance.language.text import plain

STILL_THEIR_TURN_S = 0.8  # speech this soon after the agent starts is the caller carrying on
CARRYING_ON_S = 0.15  # of such speech, for the agent to yield
STALE_S = 1.0  # a word spoken over the agent still counts, if the agent ends this soon after it
ANSWERED_WITHIN_S = 3.0
HEARING_AGAIN_S = 0.12  # before the turn would end


class Floor:
    def __init__(self, agent: Agent, responder: Responder, emit: Callable[[e.Action], None]) -> None:
        self._settings, self._language = agent.listening, agent.pack
        self._responder, self._talker, self._emit = responder, responder.talker, emit
        self.listener = Listener(agent.listening)
        self.heed = Heed(agent, self.listener, responder)
        self._barge_in = BargeIn(agent, self.listener, emit)
        self._pauses = Pauses(agent.listening, self.listener, emit)
        self._read_along = ReadAlong(self.listener, responder, emit) if responder.author.reads_along else None
        self._awaited: e.Span | None = None
        self._first_hearing: str | None = None
        self.earlier_words = ""  # of a turn that the agent answered too soon
        self.agreed_too_soon = False  # so the caller may think that they have answered

    def hear(self, sound: e.Sound, at: float, is_reply_due: bool) -> None:
        is_expected = not self._talker.unplayed and at - self._talker.fell_silent < ANSWERED_WITHIN_S
        if self._read_along:  # False starts would crowd out its glances, which save more time.
            sound = replace(sound, is_fading=False)
        if span := self.listener.hear(sound, at, is_expected):
            self._ask_for(span)
        elif self._awaited and self.listener.speaking and not self.listener.wants(self._awaited):
            self._emit(e.Withdraw(self._awaited))
            self._awaited = None
        if self._read_along:
            self._read_along.hear(at)
        if self.listener.speaking and self._responder.draft and not is_reply_due:
            self._responder.abandon()

    def transcribed(self, span: e.Span, text: str) -> None:
        if self._read_along:
            self._read_along.transcribed(span, text, self.earlier_words)
        was_due = self.listener.words is None
        self._awaited = None if span == self._awaited else self._awaited
        self.listener.transcribed(span, text)
        self._barge_in.transcribed(span, text)
        if was_due and self._responder.draft and self.listener.words not in (None, self._first_hearing):
            self._responder.abandon()

    def assessed(self, span: e.Span, finished: float) -> None:
        self._pauses.assessed(span, finished)

    def finished_turn(self, at: float) -> str | None:
        """The words of the caller's turn, once it is over. Until then it yields, waits or lets them pass."""
        responder, text, pause = self._responder, self.listener.words, at - self.listener.ended
        if self._is_talking and self._settings.barge_in and not self._talker.is_firm:
            self._yield_if_asked(at)
        if text is None or responder.errands.hold_the_talk(at):
            return None
        if self.earlier_words and self._asks_to_wait(text):  # They did not go on; they interrupted.
            self.earlier_words = ""
        if self._is_talking:
            if pause > STALE_S and not self._barge_in.demands_the_floor(text):
                self._let_pass(text)
        elif self.earlier_words or self.heed.is_due_to(text):
            return text if self._is_over(text, pause, at) else None
        elif pause >= self._lets_pass_after_s and not (self._is_a_mumble and self._hears_again(at)):
            self._let_pass(text)
            responder.abandon()
            self._talker.say(*self._talker.cut_off)
        return None

    def take_turn(self, text: str) -> str:
        """The whole of it, with any part that was answered too soon."""
        if self.listener.is_doubtful and self.heed.hails(text):
            self._emit(e.MeetVoice())
        whole = f"{self.earlier_words} {text}".strip()
        self.earlier_words, self.agreed_too_soon, self.heed.asked_if_there = "", False, False
        self.listener.reset()
        return whole

    @property
    def _is_talking(self) -> bool:
        return self._responder.has_the_floor and not self._responder.leaving

    def _yield_if_asked(self, at: float) -> None:
        listener, last = self.listener, self._responder.last
        is_soon = last and listener.began - last.replied_at < STILL_THEIR_TURN_S
        if last and is_soon and listener.voiced_s >= CARRYING_ON_S and not listener.is_doubtful:
            # What was understood as a request stays a sentence of its own, whatever the recogniser wrote.
            needs_a_full_stop = self._responder.state.last_by == "router" and last.words[-1].isalnum()
            self.earlier_words = last.words + "." * needs_a_full_stop
            self._responder.take_back(last)
        elif self._barge_in.is_called_for(at):
            self._responder.stop(may_resume=True)

    def _asks_to_wait(self, text: str) -> bool:
        request = read_remark(text, self._language).request
        return bool(self._language.requests.commands["hold_on"].fullmatch(plain(request)))

    def _is_over(self, text: str, pause: float, at: float) -> bool:
        move = self._responder.consider(f"{self.earlier_words} {text}")
        if move.question:  # A second hearing would hold the model up, and is needed only if it has no pick.
            return False
        is_in_doubt = not move.generates and (move.by == "unsure" or move.patience is Patience.INCOMPLETE)
        if (
            is_in_doubt
            and self._pauses.ends_the_turn(pause + HEARING_AGAIN_S, move)
            and self._hears_again(at)
        ):
            return False
        return self._pauses.ends_the_turn(pause, move)

    def _hears_again(self, at: float) -> bool:
        """In noise the detector misses soft words, so the recogniser gets the pause too, as a last resort."""
        self._first_hearing = self.listener.words
        if span := self.listener.hear_again(at):
            self._ask_for(span)
        return span is not None

    def _ask_for(self, span: e.Span) -> None:
        self._awaited = span
        self._emit(e.Transcribe(span))

    @property
    def _is_a_mumble(self) -> bool:
        listener = self.listener
        is_wordless = not (listener.words or listener.is_doubtful or self._talker.cut_off)
        return is_wordless and listener.voiced_s >= self._settings.min_speech

    @property
    def _lets_pass_after_s(self) -> float:
        if self._talker.cut_off:
            return self._settings.resume_after
        if self._is_a_mumble:
            return self._settings.max_wait
        # A faint voice may be in the middle of a number, which will count once it is whole.
        draft = self._responder.draft
        is_dictating = self._responder.state.form and draft and draft.patience is Patience.INCOMPLETE
        return self._settings.max_wait_incomplete if self.listener.is_doubtful and is_dictating else 0

    def _let_pass(self, text: str) -> None:
        if self.listener.whose != "other" and read_remark(text, self._language).verdict:
            self.agreed_too_soon = True
        self.listener.reset()
