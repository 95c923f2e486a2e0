"""The daemon's handle on the phone process."""

import asyncio
import contextlib
import socket
import sys
from collections import deque
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Self

from appliance.errors import DeskbellError
from appliance.setup import native
from appliance.telephony.framing import READ_SIZE, Deframer, frame
from appliance.telephony.open_calls import OpenCalls
from appliance.telephony.protocol import (
    CannotListen,
    Command,
    Ended,
    Event,
    Keep,
    LastWords,
    Listening,
    Start,
)

START_TIMEOUT_S = 30
STOP_TIMEOUT_S = 4


class CannotListenError(DeskbellError):
    def __init__(self, failure: CannotListen) -> None:
        super().__init__(failure.detail)
        self.cause = failure.cause
        self.detail = failure.detail


class Phone:
    port: int  # where it listens for SIP

    def __init__(
        self, process: asyncio.subprocess.Process, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._process = process
        self._reader = reader
        self._writer = writer
        self._deframer: Deframer[Event] = Deframer(Event)
        self._unread: deque[Event] = deque()
        self._kept: dict[bytes, int] = {}
        self._open_calls = OpenCalls()
        self._closing = False

    @classmethod
    async def start(cls, settings: Start) -> Self:
        native.activate("pjsua2")  # fails here, where the user can be told how to mend it
        ours, theirs = socket.socketpair()
        with theirs:
            # -P keeps the working directory off the import path; -u unbuffers PJSIP's trace.
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-u", "-m", "appliance.telephony.process", str(theirs.fileno())),
                stdin=asyncio.subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        phone = cls(process, *await asyncio.open_connection(sock=ours))
        try:
            phone.send(settings)
            phone.port = await phone._listening()
        except BaseException:
            await phone.close()
            raise
        return phone

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, command: Command) -> None:
        """Never blocks, and does nothing once the process is gone."""
        if not (self._closing or self._writer.is_closing()):
            self._writer.write(frame(command))

    def keep(self, pcm: bytes) -> int:
        """The number by which a Loop can name this sound. Both sides hold it for good, so let them be few."""
        if pcm not in self._kept:
            self.send(Keep(self._kept.setdefault(pcm, len(self._kept)), pcm))
        return self._kept[pcm]

    def take_over_from(self, other: Self) -> None:
        """Hangs up the calls that it died in, whose callers would otherwise be left in silence."""
        self._open_calls, other._open_calls = other._open_calls, self._open_calls
        for words in self._open_calls.take_all():
            self.send(words)

    def take_over_in(self, data: Path) -> None:
        """The same for a process that died with its daemon. For the holder of the folder's lock."""
        for words in self._open_calls.keep_in(data):
            self.send(words)

    async def events(self) -> AsyncIterator[Event]:
        """Ends with the process. There can be one reader at a time."""
        while event := await self._next_event():
            yield event

    async def close(self) -> None:
        """Hangs up, unregisters and waits for the process to end. A reader still gets each call's Ended."""
        self._closing = True
        self._writer.write_eof()
        try:
            await asyncio.wait_for(self._process.wait(), STOP_TIMEOUT_S)
        except TimeoutError:
            with contextlib.suppress(ProcessLookupError):
                self._process.kill()
            await self._process.wait()
        finally:
            self._writer.close()
        if self._process.returncode == 0:  # It has said its own goodbyes.
            self._open_calls.take_all()

    async def _listening(self) -> int:
        answer = None
        with contextlib.suppress(TimeoutError):
            answer = await asyncio.wait_for(self._next_event(), START_TIMEOUT_S)
        match answer:
            case Listening(port):
                return port
            case CannotListen():
                raise CannotListenError(answer)
        raise DeskbellError(
            "The phone process did not start. Run `deskbell setup` to check the installation."
        )

    async def _next_event(self) -> Event | None:
        while not self._unread:
            try:
                data = await self._reader.read(READ_SIZE)
            except ConnectionError:  # it died with commands unread
                return None
            if not data:
                return None
            for event in self._deframer.feed(data):
                if isinstance(event, LastWords):
                    self._open_calls.note(event)
                    continue
                if isinstance(event, Ended):
                    self._open_calls.forget(event.call)
                self._unread.append(event)
        return self._unread.popleft()
