"""Recognition and synthesis on a server."""

import asyncio
import io
from typing import Any

import msgspec
import numpy as np
import soundfile

from appliance.audio.pcm import RATE, Samples, silence
from appliance.engines.chat import EngineDownError
from appliance.engines.hints import Hints
from appliance.engines.kinds import SttEngine, TtsEngine
from appliance.engines.loudness import for_the_phone
from appliance.engines.remote.server import Remote, read, too_slow
from appliance.engines.scheduler import Priority

LONGEST_TRANSCRIPT = 20_000  # characters
LONGEST_PROMPT = 600  # characters; Whisper reads only 224 tokens of it
LONGEST_SPEECH_S = 120


class _Transcript(msgspec.Struct):
    text: str


class _Whole(Remote):
    async def _fetch(self, path: str, **content: Any) -> bytes:
        try:
            async with asyncio.timeout(self._server.timeout), self._post(path, **content) as response:
                return await read(response)
        except TimeoutError:
            raise too_slow(self._server.timeout) from None


class RemoteStt(_Whole, SttEngine):
    async def transcribe(self, samples: Samples, hints: Hints, priority: Priority) -> str:
        wav = io.BytesIO()
        soundfile.write(wav, samples, RATE, "PCM_16", format="WAV")
        fields = {**self._model, "language": hints.language, "response_format": "json"}
        if hints.vocabulary:
            fields["prompt"] = ", ".join(hints.vocabulary)[:LONGEST_PROMPT]
        file = ("speech.wav", wav.getvalue(), "audio/wav")
        body = await self._fetch("audio/transcriptions", data=fields, files={"file": file})
        try:
            return msgspec.json.decode(body, type=_Transcript).text.strip()[:LONGEST_TRANSCRIPT]
        except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
            raise EngineDownError("its reply holds no transcript") from None


class RemoteTts(_Whole, TtsEngine):
    @property
    def fingerprint(self) -> str:
        return repr((self._server.url, self._server.model, self._server.voice))

    async def speak(self, text: str, language: str, speed: float, priority: Priority) -> Samples:
        if not any(character.isalnum() for character in text):
            return silence(0)
        voice = {"voice": self._server.voice} if self._server.voice else {}
        fields = {**self._model, **voice, "input": text, "speed": speed, "response_format": "wav"}
        return _decode(await self._fetch("audio/speech", json=fields))


def _decode(body: bytes) -> Samples:
    try:
        with soundfile.SoundFile(io.BytesIO(body)) as file:
            rate = file.samplerate
            samples = file.read(LONGEST_SPEECH_S * rate, "float32", always_2d=True).mean(axis=1)
    except soundfile.LibsndfileError:
        raise EngineDownError("its reply is not a sound file") from None
    if rate < 8000 or not np.isfinite(samples).all() or not samples.any():
        raise EngineDownError("its reply holds no speech")
    return for_the_phone(samples, rate)
