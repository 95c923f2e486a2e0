"""What each kind of engine does, wherever it runs. Every method may raise EngineDownError."""

from abc import abstractmethod
from collections.abc import AsyncGenerator, Sequence

from appliance.audio.pcm import Samples, silence
from appliance.engines.chain import Engine
from appliance.engines.chat import ChatMessage, ChatRequest, Piece
from appliance.engines.hints import Hints
from appliance.engines.scheduler import Priority


class SttEngine(Engine):
    can_be_stopped = False  # Whether a transcription that is cancelled costs no more from then on.

    @abstractmethod
    async def transcribe(self, samples: Samples, hints: Hints, priority: Priority) -> str: ...

    async def check(self) -> None:
        await self.transcribe(silence(0.2) + 1e-3, Hints(), Priority.WAITING)


class TtsEngine(Engine):
    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Changes whenever the same text would sound different."""

    @abstractmethod
    async def speak(self, text: str, language: str, speed: float, priority: Priority) -> Samples: ...

    async def check(self) -> None:
        await self.speak("1", "en", 1, Priority.BACKGROUND)


class LlmEngine(Engine):
    @abstractmethod
    def reply(self, request: ChatRequest, begun: str, priority: Priority) -> AsyncGenerator[Piece]:
        """`begun` is what the caller has already been told in this turn, by an engine that then failed."""

    @abstractmethod
    async def weigh(
        self,
        prefix: Sequence[ChatMessage],
        question: str,
        options: Sequence[str],
        patience_s: float | None,
        priority: Priority = Priority.SPECULATIVE,
    ) -> list[float] | None:
        """How likely the reply is to be each option. A server that outlasts `patience_s` has failed."""

    @abstractmethod
    async def prefill(self, request: ChatRequest) -> None: ...
