"""Works through the open jobs, one short batch for each request."""

import time
from dataclasses import dataclass
from pathlib import Path

from appliance.engines.chat import ChatRequest
from appliance.engines.llm import protocol, shelf
from appliance.engines.llm.aims import Aim, Filling, Weighing, Writing
from appliance.engines.llm.cache import Cache, Slot
from appliance.engines.llm.llama import SEQUENCES, Entry, Llama
from appliance.engines.llm.prompts import Prompts, UnfitError
from appliance.engines.llm.protocol import CONTEXT_TOKENS, IDLE_TOKENS, POOL_TOKENS
from appliance.engines.markup import THINK

STEP_S = 0.1
IDLE_STEP_S = 0.02  # A step cannot be stopped, so this is what a caller may have to wait.
IDLE_SEQUENCES = 4
BATCH_UNIT = 4  # llama.cpp's quick kernels take four tokens at a time.
# With AVX2 a token costs a fifth less among sixteen. That is worth a longer step if a caller is waiting.
BEST_BATCH, AWAITED_STEP_S = 16, 0.6


@dataclass(frozen=True)
class _Lane:
    """Jobs in different lanes share neither cache nor batches."""

    cache: Cache
    context_tokens: int
    step_s: float
    last_step: int  # How many steps' worth the last may be. One long step is quicker than two.

    def reply_tokens(self, request: ChatRequest) -> int:
        return max(1, min(request.max_tokens, self.context_tokens // 3))


@dataclass(eq=False)
class _Job:
    lane: _Lane
    aim: Aim
    goal: list[int]  # The prompt but for its last token, whose prediction no cache holds.
    next_token: int | None  # None once the job is done.
    longest_tail: int = 1
    awaited: bool = True  # By a caller.
    slot: Slot | None = None
    shelf: Path | None = None


class Jobs:
    def __init__(self, llama: Llama) -> None:
        self._llama = llama
        self._prompts = Prompts(llama)
        live = SEQUENCES - IDLE_SEQUENCES
        self._live = _Lane(Cache(llama, live, POOL_TOKENS), CONTEXT_TOKENS, STEP_S, 2)
        self._idle = _Lane(Cache(llama, IDLE_SEQUENCES, IDLE_TOKENS, live), IDLE_TOKENS, IDLE_STEP_S, 1)
        self._open: dict[int, _Job] = {}
        self._tokens_per_s = BATCH_UNIT / STEP_S

    def open(self, request: protocol.Weigh | protocol.Write | protocol.Prefill) -> protocol.Reply:
        try:
            match request:
                case protocol.Weigh():
                    job = self._weighing(request, self._idle if request.idle else self._live)
                case protocol.Write():
                    job = self._writing(request, self._idle if request.idle else self._live)
                case protocol.Prefill():
                    job = self._filling(request.request, self._live)
        except UnfitError:
            return protocol.Unfit()
        if not isinstance(job, _Job):
            return job
        self._open[request.job] = job
        return self.step(request.job)

    def step(self, number: int) -> protocol.Reply:
        job = self._open[number]
        # Other jobs' steps may have done its work.
        news = job.aim.news(done=job.next_token is None)
        if not isinstance(news, protocol.Unfinished):
            return news
        job.slot = job.slot or job.lane.cache.take(job.goal, job.longest_tail)
        running = [other for other in self._open.values() if other.slot and other.lane is job.lane]
        awaited = [other for other in running if other.awaited]
        # With no room, work on a job that holds some. Merely waiting would never end if it is paused.
        # Background work gives its turn away too, or it would hold up a reply between every two words.
        gives_way = not job.slot or (awaited and not job.awaited)
        self._advance((awaited or running)[0] if gives_way else job, running)
        if job.shelf and job.next_token is None:
            shelf.keep(self._llama, job.shelf, job.lane.cache, job.goal)
        return job.aim.news(done=job.next_token is None)

    def drop(self, number: int) -> None:
        if (job := self._open.pop(number, None)) and job.slot:
            job.lane.cache.give_back(job.slot)

    def _weighing(self, request: protocol.Weigh, lane: _Lane) -> _Job | protocol.Reply:
        tokens = self._prompts.whole(request.messages).tokens
        if len(tokens) >= lane.context_tokens:
            return protocol.TooLong(lane.context_tokens)
        options = [token for option in request.options for token in self._llama.tokenise(option)[:1]]
        if not options or len(set(options)) < len(request.options):
            return protocol.BadOptions()
        return _Job(lane, Weighing(options), tokens[:-1], tokens[-1])

    def _writing(self, write: protocol.Write, lane: _Lane) -> _Job | protocol.Reply:
        request, most = write.request, lane.reply_tokens(write.request)
        written = self._llama.tokenise(write.begun.rstrip())
        room = lane.context_tokens - most - len(written)
        prompt = self._prompts.fitted(request.messages, request.tools, room)
        if not prompt:
            return protocol.TooLong(lane.context_tokens)
        tokens = prompt.tokens + written
        aim = Writing(self._llama, request.temperature, most, THINK if prompt.opens_a_thought else "")
        return _Job(lane, aim, tokens[:-1], tokens[-1], most, write.awaited)

    def _filling(self, request: ChatRequest, lane: _Lane) -> _Job | protocol.Reply:
        callers_turn = not request.messages or request.messages[-1][0] != "user"
        messages = [*request.messages, ("user", "")] if callers_turn else request.messages
        prompt = self._prompts.fitted(
            messages, request.tools, lane.context_tokens - lane.reply_tokens(request)
        )
        if not prompt:
            return protocol.TooLong(lane.context_tokens)
        job = _Job(lane, Filling(), prompt.tokens[: prompt.text_end], prompt.tokens[-1], awaited=False)
        if request.shelf:
            job.shelf = Path(request.shelf)
            shelf.restore(self._llama, job.shelf, lane.cache, job.goal)
        return job

    def _advance(self, job: _Job, running: list[_Job]) -> None:
        """Every reply under way gains a token in the same batch, which costs far less than one of its own."""
        assert job.slot is not None
        predicting = [other for other in running if other.slot and other.slot.tail]
        entries: list[Entry] = []
        if not job.slot.tail:
            remaining = job.lane.cache.catch_up(job.slot)
            batch = remaining[: self._batch_size(job, len(remaining) + 1, len(predicting))]
            position = len(job.slot.tokens)
            entries = [Entry(job.slot.number, position + n, token, False) for n, token in enumerate(batch)]
            job.slot.tokens += batch
            if len(batch) == len(remaining):
                if isinstance(job.aim, Filling):
                    self._move_on(job, None)
                else:
                    predicting.append(job)

        first = len(entries)
        entries += map(_extend, predicting)
        if entries:
            self._evaluate(entries)
        for index, each in enumerate(predicting, first):
            self._move_on(each, each.aim.take(self._llama.logits(index)))

    def _batch_size(self, job: _Job, remaining: int, riders: int) -> int:
        size = self._tokens_in(job.lane.step_s)
        if remaining <= job.lane.last_step * size:
            return remaining
        if job.awaited and job.lane is self._live and not riders:
            size = max(size, min(self._tokens_in(AWAITED_STEP_S), BEST_BATCH))
            return remaining if remaining < size + BATCH_UNIT else size
        return size - riders % BATCH_UNIT

    def _tokens_in(self, seconds: float) -> int:
        return min(
            max(int(self._tokens_per_s * seconds) // BATCH_UNIT, 1) * BATCH_UNIT, self._llama.longest_step
        )

    def _evaluate(self, entries: list[Entry]) -> None:
        started = time.perf_counter()
        self._llama.evaluate(entries)
        if len(entries) >= BATCH_UNIT:
            self._tokens_per_s += (len(entries) / (time.perf_counter() - started) - self._tokens_per_s) / 4

    def _move_on(self, job: _Job, token: int | None) -> None:
        job.next_token = token
        if token is None and job.slot:
            job.lane.cache.give_back(job.slot)
            job.slot = None


def _extend(job: _Job) -> Entry:
    assert job.slot is not None and job.next_token is not None
    job.slot.tail.append(job.next_token)
    return Entry(job.slot.number, len(job.slot.tokens) + len(job.slot.tail) - 1, job.next_token, True)
