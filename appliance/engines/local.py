"""The engines that run on the box. Each loads its model when it is first needed."""

import asyncio
import logging
import math
import time
from abc import abstractmethod
from collections.abc import AsyncGenerator, Callable, Generator, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from onnxruntime import RunOptions

from appliance.audio.pcm import Samples
from appliance.engines.catalog import Model, installed_path
from appliance.engines.chain import Engine
from appliance.engines.chat import ChatMessage, ChatRequest, EngineDownError, Piece
from appliance.engines.hints import Hints
from appliance.engines.kinds import LlmEngine, SttEngine, TtsEngine
from appliance.engines.llm import LanguageModel
from appliance.engines.markup import Markup
from appliance.engines.scheduler import Priority, Scheduler
from appliance.errors import DeskbellError
from appliance.setup import nvidia

if TYPE_CHECKING:
    from appliance.engines.stt import Recogniser
    from appliance.engines.stt_folders import OtherRecogniser
    from appliance.engines.supertonic import Supertonic
    from appliance.engines.tts import Voice


log = logging.getLogger(__name__)

FIRST_RELOAD_S, LONGEST_RELOAD_S = 5.0, 3600.0  # A try may read the whole file while callers need the cores.


class Local[Loaded](Engine):
    def __init__(self, source: Model | Path, device: str, scheduler: Scheduler) -> None:
        super().__init__(source.id if isinstance(source, Model) else source.name)
        self._source, self._wanted_device, self._scheduler = source, device, scheduler
        self._loading: asyncio.Task[Loaded | DeskbellError] | None = None

    @abstractmethod
    def _load(self, path: Path) -> tuple[Loaded, str]:
        """The model and its device. Runtimes are imported here, so that a chat never pays for them."""

    async def close(self) -> None:
        await super().close()
        if self._loading:
            await self._loading

    async def _model(self) -> Loaded:
        self._loading = self._loading or asyncio.create_task(asyncio.to_thread(self._load_and_report))
        model = await asyncio.shield(self._loading)
        if isinstance(model, DeskbellError):
            raise EngineDownError(str(model))
        return model

    async def _run[Result](self, priority: Priority, work: Callable[[Loaded], Result]) -> Result:
        """If the GPU fails, this work and all that follows go to the CPU."""
        model = await self._model()
        loading, device = self._loading, self.device
        try:
            return await self._scheduler.run(priority, lambda: work(model))
        except Exception as error:
            if device != "cuda" or not type(error).__module__.startswith("onnxruntime"):
                raise
            if self._loading is loading:
                log.warning("%s failed on the GPU, and runs on the CPU until a restart: %s", self.name, error)
                self._wanted_device, self._loading = "cpu", None
        return await self._run(priority, work)

    def _load_and_report(self) -> Loaded | DeskbellError:
        try:
            path = installed_path(self._source) if isinstance(self._source, Model) else self._source
            model, self.device = self._load(path)
        except DeskbellError as error:
            return error
        if self._wanted_device == "cuda" != self.device:
            log.warning(
                "%s runs on the CPU, though 'device' is cuda: its runtime cannot use a GPU", self.name
            )
        elif self._wanted_device == "auto" and self.device == "cpu" and nvidia.has_driver():
            log.warning(
                "%s runs on the CPU, though NVIDIA's driver is installed. Run `deskbell setup`", self.name
            )
        else:
            log.info("%s runs on %s", self.name, self.device)
        return model


class LocalStt(Local["Recogniser | OtherRecogniser"], SttEngine):
    def _load(self, path: Path) -> tuple[Recogniser | OtherRecogniser, str]:
        from appliance.engines.stt_folders import open_recogniser

        recogniser = open_recogniser(path, self._wanted_device)
        self.can_be_stopped = recogniser.can_be_stopped
        return recogniser, recogniser.device

    async def transcribe(self, samples: Samples, hints: Hints, priority: Priority) -> str:
        run = RunOptions()
        try:
            return await self._run(priority, lambda model: model.transcribe(samples, hints, run))
        finally:
            run.terminate = True


class LocalTts(Local["Voice | Supertonic"], TtsEngine):
    def _load(self, path: Path) -> tuple[Voice | Supertonic, str]:
        from appliance.engines.tts import open_voice

        voice = open_voice(path, self._wanted_device)
        return voice, voice.device

    @cached_property
    def fingerprint(self) -> str:
        if isinstance(self._source, Model):
            return self._source.fingerprint
        files = sorted(
            self._source.glob("*") if self._source.is_dir() else self._source.parent.glob("*.onnx*")
        )
        return repr(
            [self._source, *((file.name, file.stat().st_mtime_ns) for file in files if file.exists())]
        )

    async def speak(self, text: str, language: str, speed: float, priority: Priority) -> Samples:
        return await self._run(priority, lambda voice: voice.speak(text, speed, language))


class LocalLlm(Local[LanguageModel], LlmEngine):
    _started: LanguageModel | None = None
    _reload_at = _reload_pause_s = 0.0

    def _load(self, path: Path) -> tuple[LanguageModel, str]:
        model = self._started = LanguageModel(path, device=self._wanted_device)
        model.start()
        return model, model.device

    async def close(self) -> None:
        await super().close()
        if self._started:
            self._started.close()

    async def check(self) -> None:
        loading = self._loading
        has_failed = loading and loading.done() and isinstance(loading.result(), DeskbellError)
        if has_failed and time.monotonic() >= self._reload_at:
            await self._load_again()
        await self.prefill(ChatRequest([("user", "1")]))

    async def _load_again(self) -> None:
        """Until it is over, callers meet the old failure at once, and so do not wait for it."""
        self._reload_at = math.inf
        loading = asyncio.create_task(asyncio.to_thread(self._load_and_report))
        await loading
        self._reload_pause_s = min(2 * self._reload_pause_s or FIRST_RELOAD_S, LONGEST_RELOAD_S)
        self._loading, self._reload_at = loading, time.monotonic() + self._reload_pause_s

    async def reply(self, request: ChatRequest, begun: str, priority: Priority) -> AsyncGenerator[Piece]:
        awaited, idle = priority < Priority.BACKGROUND, priority == Priority.IDLE
        steps = (await self._model()).write(request, begun, awaited, idle)
        markup = Markup()
        try:
            while text := await self._scheduler.run_in_steps(priority, _until_text(steps), take_turns=True):
                for piece in markup.feed(text):
                    yield piece
        finally:
            self._scheduler.abandon(steps)
        for piece in markup.finish():
            yield piece

    async def weigh(
        self,
        prefix: Sequence[ChatMessage],
        question: str,
        options: Sequence[str],
        patience_s: float | None,
        priority: Priority = Priority.SPECULATIVE,
    ) -> list[float]:
        steps = (await self._model()).weigh(prefix, question, options, priority == Priority.IDLE)
        return await self._scheduler.run_in_steps(priority, steps)

    async def prefill(self, request: ChatRequest) -> None:
        steps = (await self._model()).prefill(request)
        await self._scheduler.run_in_steps(Priority.BACKGROUND, steps)


def _until_text(steps: Iterator[str]) -> Generator[None, None, str]:
    """The reply's next text, or "" at its end."""
    for text in steps:
        if text:
            return text
        yield
    return ""
