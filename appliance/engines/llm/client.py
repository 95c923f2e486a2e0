"""The daemon's side of the language model: starts its process, asks it, and replaces it when it fails."""

import contextlib
import itertools
import logging
import multiprocessing
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path

from appliance.engines.chat import ChatMessage, ChatRequest, EngineDownError, RefusedError, encodable
from appliance.engines.llm import protocol
from appliance.engines.llm.protocol import CONTEXT_TOKENS, LONGEST_CHARACTERS
from appliance.engines.receipt import loading
from appliance.engines.runtime import cores
from appliance.errors import DeskbellError
from appliance.setup import native, nvidia

LOAD_DEADLINE_S = 300  # A gigabyte from a slow SD card.
STILL_S = 15  # A load that has made no headway for this long has hung.
STEP_DEADLINE_S = 5
FIRST_RETRY_S = 0.5
LONGEST_RETRY_S = 60

# OpenMP's threads spin for milliseconds at each barrier. When anything else wants a core, they spend
# it waiting for each other, and a step takes seconds.
_BRIEF_SPINNING = {"GOMP_SPINCOUNT": "1000"}
# Even with no layer on a GPU that it can see, llama.cpp takes memory there and sends it the larger batches.
_NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


log = logging.getLogger(__name__)


class PromptTooLongError(RefusedError):
    def __init__(self, tokens: int = CONTEXT_TOKENS) -> None:
        super().__init__(f"the prompt does not fit the language model's context of {tokens} tokens")


class _Process:
    def __init__(self, path: Path, device: str) -> None:
        self._connection, theirs = multiprocessing.Pipe()
        gpu = _NO_GPU if device == "cpu" else native.cuda_environment()
        with theirs:
            self._child = subprocess.Popen(
                # -P: whatever is in the working folder is not to be imported.
                [sys.executable, "-P", "-m", "appliance.engines.llm", path, str(cores()), device],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=_BRIEF_SPINNING | dict(os.environ) | gpu,
                start_new_session=True,  # Out of reach of the terminal's Ctrl-C, even while it starts.
            )
        # A generator may be collected on any thread, so its job is dropped with the next request.
        self.dropped: deque[int] = deque()
        self.pid = self._child.pid

    def exchange(self, request: protocol.Request | None, deadline_s: float) -> protocol.Reply:
        try:
            while self.dropped:
                protocol.send(self._connection, protocol.Drop(self.dropped.popleft()))
            if request:
                protocol.send(self._connection, request)
            if self._connection.poll(deadline_s):
                reply = protocol.decode_reply(self._connection.recv_bytes())
            else:
                reply = protocol.Failed(f"its process gave no answer in {deadline_s} s")
        except EOFError, OSError:
            reply = protocol.Failed("its process has ended")
        if isinstance(reply, protocol.Failed):
            self.kill()
            raise EngineDownError(reply.reason)
        return reply

    def loaded(self) -> protocol.Reply:
        """No call is taken until the first load has ended, so one that hangs must not get the full time."""
        before = None
        for _ in range(round(LOAD_DEADLINE_S / STILL_S)):
            if self._connection.poll(STILL_S):
                return self.exchange(None, STILL_S)
            if before == (before := _work_done(self.pid)):
                break
        self.kill()
        raise EngineDownError("its process hung while loading")

    def kill(self) -> None:
        self._child.kill()

    def wait(self) -> int:
        return self._child.wait()


class LanguageModel:
    """A GGUF with a chat template. Its generators may be interleaved, but from one thread at a time."""

    def __init__(self, path: Path, step_deadline_s: float = STEP_DEADLINE_S, device: str = "auto") -> None:
        self.device = device  # Once it has started, the one that it really runs on.
        self._path, self._wanted_device = path, device
        self._step_deadline_s = step_deadline_s
        self._jobs = itertools.count()
        self._latest: _Process | None = None  # Perhaps still loading.
        self._serving: _Process | None = None
        self._closed = threading.Event()
        self._spawning = threading.Lock()

    @property
    def pid(self) -> int | None:
        """The model's process, or None while it cannot answer."""
        process = self._serving
        return process.pid if process else None

    def start(self) -> None:
        """Returns once the model is loaded. Raises DeskbellError if it cannot be."""
        native.activate("llama_cpp")  # Only for its complaint, if there is no build.
        process = self._load()
        threading.Thread(target=self._keep_alive, args=(process,), name="llm-keeper", daemon=True).start()

    def close(self) -> None:
        with self._spawning:
            self._closed.set()
        self._serving = None
        if self._latest:
            self._latest.kill()
            self._latest.wait()

    def weigh(
        self, prefix: Sequence[ChatMessage], question: str, options: Sequence[str], idle: bool = False
    ) -> Generator[None, None, list[float]]:
        """How likely the reply is to start with each option's first token, normalised over the options.

        Each step evaluates one short batch. Close the generator to drop the job; what it has
        evaluated stays cached. Raises EngineDownError and PromptTooLongError.
        """
        messages = [(role, encodable(text)) for role, text in (*prefix, ("user", question))]
        if sum(len(text) for _, text in messages) > LONGEST_CHARACTERS:
            raise PromptTooLongError
        opening = protocol.Weigh(next(self._jobs), messages, list(options), idle)
        with contextlib.closing(self._run(opening)) as job:
            for reply in job:
                if isinstance(reply, protocol.Weighed):
                    return reply.probabilities
                if isinstance(reply, protocol.Unfinished):
                    yield
        raise ValueError(f"the options {list(options)} must each start with a different token")

    def write(
        self, request: ChatRequest, begun: str = "", awaited: bool = True, idle: bool = False
    ) -> Generator[str]:
        """The text that each step adds to the reply. Close the generator to stop it."""
        opening = protocol.Write(next(self._jobs), _sendable(request), encodable(begun), awaited, idle)
        with contextlib.closing(self._run(opening)) as job:
            for reply in job:
                yield reply.text if isinstance(reply, protocol.Wrote) else ""

    def prefill(self, request: ChatRequest) -> Generator[None]:
        """Evaluates the conversation, so that the next reply in it starts sooner."""
        with contextlib.closing(self._run(protocol.Prefill(next(self._jobs), _sendable(request)))) as job:
            for _ in job:
                yield

    def _run(self, opening: protocol.Weigh | protocol.Write | protocol.Prefill) -> Generator[protocol.Reply]:
        process = self._serving
        if process is None:
            raise EngineDownError("its process is not running")
        try:
            reply = process.exchange(opening, self._step_deadline_s)
            if isinstance(reply, protocol.TooLong):
                raise PromptTooLongError(reply.context_tokens)
            if isinstance(reply, protocol.Unfit):
                raise RefusedError("its chat template rejects the conversation")
            while isinstance(reply, protocol.Unfinished) or (
                isinstance(reply, protocol.Wrote) and not reply.finished
            ):
                yield reply
                reply = process.exchange(protocol.Step(opening.job), self._step_deadline_s)
            yield reply
        finally:
            process.dropped.append(opening.job)

    def _load(self) -> _Process:
        with loading(self._path):
            try:
                return self._load_on(self._wanted_device)
            except ValueError as error:
                if self._wanted_device == "cpu" or not nvidia.has_driver():
                    raise
                # In a new process, because llama.cpp aborts on most of CUDA's errors.
                process = self._load_on("cpu")
                log.warning(
                    "The language model failed to load on the GPU, whose memory may be full: %s", error
                )
                return process

    def _load_on(self, device: str) -> _Process:
        with self._spawning:
            if self._closed.is_set():
                raise DeskbellError("The language model has been closed.")
            process = self._latest = _Process(self._path, device)
        try:
            ready = process.loaded()
        except EngineDownError as error:
            process.wait()
            if self._closed.is_set():  # No fault of the file's.
                raise DeskbellError("The language model has been closed.") from error
            raise ValueError(str(error)) from error
        assert isinstance(ready, protocol.Ready)
        self.device, self._serving = ready.device, process
        return process

    def _keep_alive(self, process: _Process) -> None:
        while True:
            status = process.wait()
            self._serving = None
            if self._closed.is_set():
                return
            log.warning("The language model's process ended with status %d; starting it again", status)
            before = self.device
            process = self._reload() or process
            if self.device != before:
                log.warning("The language model now runs on %s, not %s", self.device, before)

    def _reload(self) -> _Process | None:
        """Tries until the model is back, or closed."""
        pause_s = FIRST_RETRY_S
        while not self._closed.wait(pause_s):
            try:
                return self._load()
            except DeskbellError as error:
                if not self._closed.is_set():
                    log.error("%s", error)
            pause_s = min(2 * pause_s, LONGEST_RETRY_S)
        return None


def _work_done(pid: int) -> list[str]:
    """Its page faults and processor time: fields 10 to 15 in proc_pid_stat(5)."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[7:13]


def _sendable(request: ChatRequest) -> ChatRequest:
    messages = [(role, encodable(text[-LONGEST_CHARACTERS:])) for role, text in request.messages]
    return replace(request, messages=messages)


def run_to_end[Result](steps: Generator[None, None, Result]) -> Result:
    """The result of a job, for when nothing else needs the cores."""
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        result: Result = finished.value
        return result
