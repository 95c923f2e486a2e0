"""Plays a conversation on a virtual clock. Only the embedding model is real."""

import atexit
import functools
import heapq
import itertools
import shutil
import tempfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from appliance.cli.office import office_at
from appliance.config.agent import Agent
from appliance.config.document import Document
from appliance.conversation import events as e
from appliance.conversation.conversation import Conversation
from appliance.conversation.desk import CallFacts, Desk
from appliance.conversation.phonebook import Phonebook
from appliance.daemon.meaning import Meaning
from appliance.daemon.meaning_models import models_for
from appliance.engines.install import install
from appliance.store.cache import Cache
from tests.support import GARAGE

STEP = 0.02
STT_S = 0.1
MODEL_S = 0.3
TOKEN_S = 0.04
WORD_S = 0.3
TUESDAY_MORNING = "2027-03-02T10:00"


@functools.cache
def meaning():
    """With a cache, since every router embeds the language's own examples."""
    folder = tempfile.mkdtemp(prefix="deskbell-tests-")
    atexit.register(shutil.rmtree, folder)
    return Meaning(Cache(Path(folder)))


@functools.cache
def garage():
    office = office_at(GARAGE)
    return office, meaning().router(office.agents["desk"], office.libraries["desk"])


class Timeline:
    def __init__(
        self,
        now=TUESDAY_MORNING,
        caller="+13125550143",
        model=lambda question: None,
        writer=lambda brief: [],
        library=None,
        calendar=lambda query: None,
        **changes,
    ):
        """`model` picks an option. `writer` gives a reply's texts, and perhaps last a (tool, args)."""
        office, router = garage()
        written = Document(GARAGE / "agents" / "desk.yaml").data | changes
        context = {"country": "US", "timezone": office.settings.timezone, "zone": office.settings.zone}
        agent = Agent.model_validate(written, context=context)
        library = replace(office.libraries["desk"], **library or {})
        if library != office.libraries["desk"] or changes.keys() & {"answers", "tools", "language"}:
            install(models_for(agent), print)  # set-up leaves out the models of other languages
            router = meaning().router(agent, library)
        call = CallFacts("sip", caller, "", datetime.fromisoformat(now).replace(tzinfo=office.settings.zone))
        phonebook = Phonebook(library.directory, agent.pack)
        self.conversation = Conversation(Desk(office.settings, agent, library, router, phonebook, call))
        self._writer = writer
        self.now = 0.0
        self.log = []  # (time, action)
        self.tools_succeed = True
        self.transfer_s = 3
        self.tool_s = 0  # for each step that asks a server
        self.calendar, self.calendar_s = calendar, 0
        self.slot_taken = False
        self._suspended = {}
        self.stopped_talking = 0.0
        self._agent, self._model = agent, model
        self._words = []  # (time, word)
        self.sounds_finished, self.stt_s = 1.0, STT_S
        self._due = []
        self._order = itertools.count()
        self._plays_until = 0.0
        self._do([*self.conversation.ring(), *self.conversation.open()])

    def talk(self, text, seconds=None, whose="caller", speech=0.95, is_fading=False):
        """The caller speaks, starting now."""
        parts = text.split()
        seconds = seconds or WORD_S * len(parts)
        self._words += [(self.now + seconds * (n + 0.5) / len(parts), word) for n, word in enumerate(parts)]
        self._pass(seconds, speech, whose, is_fading)
        self.stopped_talking = self.now
        return self

    def reword(self, changes):
        """From now on the recogniser writes these words differently."""
        self._words = [(at, changes.get(word, word)) for at, word in self._words]
        return self

    def press(self, keys, apart=0.4):
        for key in keys:
            self._do(self.conversation.handle(e.Key(key), self.now))
            self.stopped_talking = self.now
            self.wait(apart)
        return self

    def fade(self, seconds):
        """The caller has gone quiet, which the voice detector has yet to notice."""
        self._pass(seconds, speech=0.95, is_fading=True)
        return self

    def wait(self, seconds):
        self._pass(seconds, speech=0.01)
        return self

    def settle(self):
        """The caller keeps quiet until it is their turn again."""
        self.wait(STEP)
        while not self.conversation.is_waiting and not self.outcome:
            self.wait(STEP)
            assert self.now < 2000, "the conversation is stuck"
        return self

    def until_reply(self):
        before = len(self.all(e.Say))
        while len(self.all(e.Say)) == before:
            self.wait(STEP)
            assert self.now < 2000, "no reply came"
        return self

    def ask(self, text):
        """One whole exchange. Returns what the agent said."""
        self.settle()
        before = len(self.replies)
        self.talk(text).settle()
        return " ".join(self.replies[before:])

    def all(self, kind):
        return [action for _, action in self.log if isinstance(action, kind)]

    def time_of_last(self, kind):
        return max(at for at, action in self.log if isinstance(action, kind))

    @property
    def replies(self):
        return [" ".join(say.sentences) for say in self.all(e.Say)]

    @property
    def gap(self):
        return self.time_of_last(e.Say) - self.stopped_talking

    @property
    def outcome(self):
        return next((hang_up.outcome for hang_up in self.all(e.HangUp)), None)

    @property
    def tool_calls(self):
        return [(run.call.tool, dict(run.call.args)) for run in self.all(e.RunTool)]

    def _pass(self, seconds, speech, whose="caller", is_fading=False):
        for _ in range(round(seconds / STEP)):
            self.now = round(self.now + STEP, 2)
            self._do(self.conversation.handle(e.Sound(speech, STEP, whose, is_fading), self.now))
            while self._due and self._due[0][0] <= self.now:
                self._do(self.conversation.handle(heapq.heappop(self._due)[2], self.now))

    def _schedule(self, at, event):
        heapq.heappush(self._due, (at, next(self._order), event))

    def _do(self, actions):
        for action in actions:
            self.log.append((self.now, action))
            match action:
                case e.Transcribe(span) | e.Peek(span) | e.Glance(span):
                    text = " ".join(text for at, text in self._words if span.start <= at <= span.end)
                    self._schedule(self.now + self.stt_s, e.Transcribed(span, text))
                case e.Assess(span):
                    self._schedule(self.now + STT_S, e.Assessed(span, self.sounds_finished))
                case e.Consult(question):
                    self._schedule(self.now + MODEL_S, e.Chosen(question, self._model(question)))
                case e.Compose(brief):
                    self._write(brief)
                case e.Summarise():
                    self._schedule(self.now + MODEL_S, e.Summarised("They spoke of cars."))
                case e.Say(sentences):
                    for sentence in sentences:
                        self._plays_until = max(self._plays_until, self.now) + WORD_S * len(sentence.split())
                        self._schedule(self._plays_until, e.SentencePlayed())
                case e.StopSpeaking():
                    self._plays_until = self.now
                    self._due = sorted(due for due in self._due if due[2] != e.SentencePlayed())
                case e.RunTool(call):
                    self._run(call, list(call.definition(self._agent).steps))
                case e.Resume(call):
                    self._suspended.pop(id(call))()
                case e.LookUp(query):
                    self._schedule(self.now + self.calendar_s, e.LookedUp(query, self.calendar(query)))

    def _write(self, brief):
        at, ending = self.now + MODEL_S, e.ComposeEnded(brief)
        for piece in self._writer(brief):
            at += TOKEN_S
            if isinstance(piece, str):
                self._schedule(at, e.Composed(brief, piece))
            else:
                ending = e.ComposeEnded(brief, *piece)
        self._schedule(at, ending)

    def _run(self, call, steps):
        """Stands in for the daemon's runner. Lines are said as written."""
        at = self.now
        while steps:
            step = steps.pop(0)
            at += self.tool_s * (step.kind == "http")
            if step.kind == "say":
                self._schedule(at, e.ToolSaid(call, step.text))
            elif step.kind == "add_message":
                self._schedule(at, e.Noted(step.text, step.scope == "turn"))
            elif step.kind == "transfer":
                self._suspended[id(call)] = lambda: self._transfer(call)
                return self._schedule(at, e.ToolWaits(call, to_leave=True))
            elif not self.tools_succeed or self.slot_taken:
                return self._schedule(at, e.ToolFinished(call, "failed", slot_taken=self.slot_taken))
            if getattr(step, "wait_for_playback", False):
                self._suspended[id(call)] = lambda: self._run(call, steps)
                return self._schedule(at, e.ToolWaits(call))
        return self._schedule(at, e.ToolFinished(call, "ok"))

    def _transfer(self, call):
        ending = e.ToolEndedCall("transferred") if self.tools_succeed else e.ToolFinished(call, "failed")
        self._schedule(self.now + self.transfer_s, ending)
