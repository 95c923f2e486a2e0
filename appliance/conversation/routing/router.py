"""Matches a request to an answer, a tool, a passage or small talk, by meaning."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from appliance.config.agent import Agent
from appliance.config.library import Library
from appliance.conversation.moves import Intent, Topic
from appliance.conversation.routing import wording
from appliance.conversation.routing.encoder import Encoder, Vectors, highest, joined, unit
from appliance.conversation.routing.grouping import grouped
from appliance.conversation.routing.index import Index, Match
from appliance.conversation.routing.judge import Find, Judge
from appliance.conversation.routing.shelf import Shelf
from appliance.language.text import plain

MOST_CANDIDATES = 3
MOST_SKILLS = 2
MOST_WORDS = 60  # of a longer turn only the end is read, which is where people come to the point
REMEMBERED = 16  # texts
WITHIN_REACH = 0.25  # of the best candidate's share, to be one of the close ones

HOURS = Intent("builtin", "hours")
_GOODBYE = Intent("builtin", "goodbye")
_NEVER_MIND = Intent("builtin", "never_mind")
_ACTIONS = (Intent("builtin", "person"), Intent("builtin", "message"))
_HARMLESS = tuple(Intent("builtin", name) for name in ("greeting", "thanks", "repeat", "robot", "hold_on"))
_SERVICES = (HOURS, *_ACTIONS)  # what is built in, but is no small talk


@dataclass(frozen=True)
class Reading:
    sure: tuple[Intent, ...] = ()  # one for each request in the turn
    close: tuple[Intent, ...] = ()  # where none is sure: the best few, best first
    nearest: Intent | None = None  # the small talk that it resembles, if nothing of the owner's is nearer
    declined: tuple[Intent, ...] = ()  # what the caller said that they do not want
    skills: tuple[Intent, ...] = ()


class _Query(NamedTuple):
    text: str
    vectors: list[Vectors]  # one from each encoder
    joined: Vectors


class Router:
    def __init__(
        self, agent: Agent, library: Library, encoders: Sequence[Encoder], judge: Judge | None
    ) -> None:
        """The quickest encoder comes first. The thresholds for requests are the last one's."""
        self._agent, self._language, self._encoders = agent, agent.pack, encoders
        self._thresholds = encoders[-1].thresholds
        # A turn is read afresh at each of its pauses, and most of its clauses are then as they were.
        self._vectors = lru_cache(REMEMBERED)(lambda text: [each.embed([text])[0] for each in encoders])
        own = {Intent("answer", name): answer.examples for name, answer in agent.answers.items()}
        own |= {
            Intent("tool", name): tool.examples or [tool.description]
            for name, tool in agent.offered_tools.items()
        }
        self.own_intents = list(own)
        built_in = {Intent("builtin", name): texts for name, texts in agent.pack.requests.examples.items()}
        self._examples = own | built_in
        hints = {intent: [intent.id.replace("_", " "), self._own_words(intent)] for intent in own}
        self._index = Index(self._examples, hints, agent.pack.requests.background, encoders)
        self._shelf = Shelf(library.passages, agent.pack, encoders, judge)
        skills = library.skills if agent.replies == "generated" else {}
        self._skills = [Intent("skill", name) for name in skills]
        descriptions = [skill.description for skill in skills.values()]
        self._skill_vectors = encoders[-1].embed_fixed(descriptions).astype("float32")

    def example(self, intent: Intent) -> str:
        return self._examples[intent][0]

    def read(self, request: str, previous: Topic | None = None) -> Reading:
        query = self._query(request)
        whole = self._judge(query)
        reading = (
            self._refusal(query, whole)
            or self._several(query, whole)
            or (previous and self._follow_up(query, whole, previous))
            or whole
        )
        return replace(reading, skills=self._matching_skills(query))

    def candidates(self, request: str) -> list[tuple[Intent, float]]:
        """For a person who asks why: the nearest of each kind to the words as they stand, best first."""
        query = self._query(request)
        own, built_in = self._index.rank(query.joined, [] if self._agent.hours else [HOURS])
        ranked = [(match.intent, match.fit) for match in (*own[:MOST_CANDIDATES], *built_in[:1])]
        finds = self._shelf.candidates(query.text, query.vectors)
        ranked += {Intent("passage", find.text): find.likeness for find in reversed(finds)}.items()
        return sorted(ranked, key=lambda each: -each[1])

    def source_of(self, passage: str) -> str:
        return self._shelf.source_of(passage)

    def passages(self, request: str, most: int = 4) -> list[str]:
        """Whatever may bear on the request, for a language model to answer from."""
        return self._shelf.relevant(*self._query(request)[:2], most)

    def nearest(self, request: str, descriptions: Sequence[str]) -> str | None:
        """Which of these texts of the office's the request is about, if any."""
        likeness = self._encoders[-1].embed_fixed(descriptions) @ self._query(request).vectors[-1]
        best = int(likeness.argmax())
        return descriptions[best] if likeness[best] >= self._thresholds["relevant"] else None

    def shortlist(self, text: str, others: Sequence[str]) -> tuple[list[int], bool]:
        """The positions of those that are close in meaning, best first, and whether the first stands out."""
        vector = self._query(text).joined
        likeness = [float(self._query(other).joined @ vector) for other in others]
        ranked, bars = sorted(range(len(others)), key=likeness.__getitem__, reverse=True), self._thresholds
        best, second, *_ = *sorted(likeness, reverse=True), 0.0, 0.0
        is_clear = best >= bars["answer"] and best - second >= bars["margin"]
        return [at for at in ranked if likeness[at] >= bars["close"]], is_clear

    def vector(self, request: str) -> Vectors:
        return self._query(request).joined

    def groups(self, vectors: Sequence[Vectors]) -> list[list[int]]:
        """The positions of requests that mean much the same."""
        return grouped(vectors, self._thresholds["alike"])

    def closest_own(self, vector: Vectors) -> Intent | None:
        """The answer or tool that is most like a request, if it is like it at all."""
        own = self._index.rank(vector).own
        return own[0].intent if own and own[0].fit >= self._thresholds["close"] else None

    def collisions(self) -> list[tuple[Intent, Intent, str]]:
        """Pairs of answers or tools that callers will confuse, each with the first one's example at fault."""
        pairs: dict[frozenset[Intent], tuple[Intent, Intent, str]] = {}
        for collision in self._index.collisions():
            pairs.setdefault(frozenset(collision[:2]), collision)
        return list(pairs.values())

    def _query(self, text: str) -> _Query:
        text = " ".join(text.split()[-MOST_WORDS:])
        vectors = self._vectors(plain(text))
        return _Query(text, vectors, joined(self._encoders, vectors))

    def _blend(self, main: _Query, lesser: _Query) -> _Query:
        vectors = [unit(2 * one + other) for one, other in zip(main.vectors, lesser.vectors, strict=True)]
        return _Query(main.text, vectors, joined(self._encoders, vectors))

    def _judge(self, query: _Query, without: Collection[Intent] = ()) -> Reading:
        """Reads the words as one request. `without` is what the caller has just turned down."""
        own, built_in = self._index.rank(query.joined, [*without, *([] if self._agent.hours else [HOURS])])
        ranked = own if own and self._outranks(own[0], built_in[0]) else built_in
        best, margin = ranked[0], self._thresholds["margin"]
        lead = best.share - (ranked[1].share if ranked[1:] else 0)
        is_clear = lead >= margin or best.intent in _HARMLESS
        is_sure = is_clear and best.fit >= self._bar(best.intent, is_expected=bool(without))

        def is_wanted(find: Find) -> bool:
            return ("passage", find.text) not in without and self._is_better(find, best, is_sure, query)

        if find := self._shelf.answer(query.text, query.vectors, is_wanted):
            return Reading((Intent("passage", find.text),))
        nearest = best.intent if ranked is built_in and best.fit >= self._thresholds["close"] else None
        if is_sure:
            return Reading((best.intent,), nearest=nearest)
        # A weak likeness to several intents at once is only the office's subject showing through.
        if best.fit < self._thresholds["close" if lead >= margin else "torn"]:
            return Reading(nearest=nearest)
        close = [match for match in own if match.share >= own[0].share - WITHIN_REACH]
        if nearest in _SERVICES and best.fit >= self._thresholds["small_talk"]:
            close.insert(0, best)
        plausible = [match.intent for match in close if match.fit >= self._thresholds["close"]]
        return Reading(close=tuple(plausible[:MOST_CANDIDATES]), nearest=nearest)

    def _outranks(self, own: Match, built_in: Match) -> bool:
        """A built-in service gives way to an answer or a tool of the owner's for the same thing."""
        if own.fit >= built_in.fit or built_in.intent not in _SERVICES:
            return own.fit >= built_in.fit
        # "Any openings on Friday?" sounds like the hours, but is for a booking if the office takes them.
        is_near = built_in.intent == HOURS and own.fit + self._thresholds["margin"] >= built_in.fit
        stands_in = is_near or self._index.are_alike(own.intent, built_in.intent)
        return stands_in and own.fit >= self._thresholds["action"]

    def _is_better(self, find: Find, match: Match, is_sure: bool, query: _Query) -> bool:
        """A question is less like its answer than like another question, so a passage gets some allowance."""
        # "How late is the pool open?" is much like "how late are you open?", but for the word that matters.
        asked = wording.stems(self._language.requests.day.sub("", query.text), self._language)
        has_the_word = (asked - self._stems(match.intent)) & wording.stems(find.text, self._language)
        allowance = (bool(has_the_word) + (not is_sure)) * self._thresholds["margin"]
        return find.likeness + allowance >= match.fit

    def _bar(self, intent: Intent, is_expected: bool) -> float:
        """Starting something takes more than saying something, unless a request was bound to follow."""
        if intent.kind == "answer" or (intent.kind == "tool" and is_expected):
            return self._thresholds["answer"]
        if intent == _GOODBYE:
            return self._thresholds["hang_up"]
        return self._thresholds["action" if intent.kind == "tool" or intent in _ACTIONS else "small_talk"]

    def _refusal(self, query: _Query, whole: Reading) -> Reading | None:
        if not (refusal := wording.refusal(query.text, self._language)):
            return None
        wish = self._query(refusal.wish)
        example, likeness = self._index.nearest_example(query.joined)
        if (
            wording.refusal(example, self._language)
            and likeness >= self._index.nearest_example(wish.joined)[1]
        ):
            return None  # it is asked for in negative words: "I don't want your newsletter"
        wished = self._judge(wish)
        declined = tuple(intent for intent in wished.sure or wished.close[:1] if not _is_small_talk(intent))
        if wording.telling_words(refusal.rest, self._language):
            without = [*declined, _NEVER_MIND] if declined else []
            rest = self._judge(self._query(refusal.rest), without)
            # What was turned down shows the subject, which may settle a doubt.
            settled = rest.close and self._judge(query, without).sure == rest.close[:1]
            return replace(Reading(rest.close[:1]) if settled else rest, declined=declined)
        if whole.sure and _is_small_talk(whole.sure[0]) and not declined:
            return None  # "I don't need anything more"
        return Reading(declined=declined or whole.sure)

    def _several(self, query: _Query, whole: Reading) -> Reading | None:
        clauses = wording.clauses(query.text, self._language)
        if len(clauses) < 2:
            return None
        parts = [(clause, self._judge(self._query(clause)).sure) for clause in clauses]
        requests = [(clause, sure[0]) for clause, sure in parts if sure and not _is_small_talk(sure[0])]
        # A clause that asks nothing is the story behind a request, or half of one: "checking and savings".
        asked = tuple(dict.fromkeys(intent for clause, intent in requests if self._asks(clause)))
        if len(asked) > 1:
            return Reading(asked)
        found = asked or tuple(intent for _, intent in requests[-1:])
        lost = not whole.sure or _is_small_talk(whole.sure[0])
        return Reading(found) if found and lost else None

    def _asks(self, clause: str) -> bool:
        return bool(self._language.requests.clause.match(plain(clause)))

    def _follow_up(self, query: _Query, alone: Reading, previous: Topic) -> Reading | None:
        follow_up = wording.follow_up(query.text, previous.request, self._language)
        if not follow_up or all(map(_is_small_talk, previous.intents)):
            return None
        stands_alone = follow_up.news and not follow_up.is_fragment
        if alone.sure and (stands_alone or _is_small_talk(alone.sure[0]) or alone.sure[0] in _ACTIONS):
            return None
        whole = self._query(follow_up.whole)
        if follow_up.is_fragment:  # Or the old request's many words would drown the one that is new.
            whole = self._blend(whole, query)
        reading = self._judge(whole)
        kept = [
            intent for intent in reading.sure or reading.close if self._bears_on(intent, follow_up, previous)
        ]
        if reading.sure:
            return reading if kept else None
        return Reading(close=tuple(kept)) if kept and not (alone.sure or alone.close) else None

    def _bears_on(self, intent: Intent, follow_up: wording.FollowUp, previous: Topic) -> bool:
        """Whether the caller's new words led to the intent, and not just the old ones."""
        if intent not in previous.intents:
            return not _is_small_talk(intent)
        return intent.kind != "tool" and follow_up.news <= self._stems(intent)

    def _stems(self, intent: Intent) -> set[str]:
        return wording.stems(
            " ".join([self._own_words(intent), *self._examples.get(intent, ())]), self._language
        )

    def _own_words(self, intent: Intent) -> str:
        match intent:
            case ("answer", name):
                return self._agent.answers[name].say
            case ("tool", name):
                return self._agent.tools[name].description
        return intent.id

    def _matching_skills(self, query: _Query) -> tuple[Intent, ...]:
        likeness = self._skill_vectors @ query.vectors[-1]
        best = highest(likeness, MOST_SKILLS)
        return tuple(self._skills[at] for at in best if likeness[at] >= self._thresholds["answer"])


def _is_small_talk(intent: Intent) -> bool:
    return intent.kind == "builtin" and intent not in _SERVICES
