"""The daemon's side."""

import asyncio
import contextlib
import inspect
import json
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from functools import partial
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from appliance.config.problems import unknown
from appliance.control import spare
from appliance.control.client import LONGEST_REQUEST, PATIENCE_S, SOCKET_NAME, socket_address
from appliance.errors import DeskbellError
from appliance.store import room

log = logging.getLogger(__name__)

MOST_CLIENTS = 32

Command = Callable[..., Awaitable[Any]]
Converse = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Coroutine[Any, Any, None]]


def serving(data: Path, commands: Mapping[str, Command]) -> contextlib.AbstractAsyncContextManager[None]:
    return listening(data, SOCKET_NAME, partial(_converse, commands=commands), MOST_CLIENTS)


@contextlib.asynccontextmanager
async def listening(data: Path, name: str, converse: Converse, most_clients: int) -> AsyncIterator[None]:
    """For the holder of the daemon's lock, to whom any socket that is there already is a stale one."""
    clients: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(clients) >= most_clients or not spare.is_trusted(writer.get_extra_info("socket"), data):
            writer.close()
            return
        client = asyncio.create_task(converse(reader, writer))
        clients.add(client)
        client.add_done_callback(clients.discard)
        client.add_done_callback(lambda _: writer.close())

    # asyncio must not look the socket up by its address, whose descriptor may be another file's by now.
    server = await asyncio.start_unix_server(
        accept, sock=_bind(data, name), limit=LONGEST_REQUEST, cleanup_socket=False
    )
    try:
        yield
    finally:
        server.close()
        with contextlib.suppress(OSError):  # gone already, or on a disk that is read-only
            (data / name).unlink()
        for client in clients:
            client.cancel()
        await asyncio.gather(*clients, return_exceptions=True)


def _bind(data: Path, name: str) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    try:
        try:
            (data / name).unlink(missing_ok=True)
            with socket_address(data, name) as address:
                listener.bind(address)
            (data / name).chmod(0o600)  # before it listens, so that nobody else ever gets in
        except OSError as error:
            if not room.is_the_disks(error):
                raise
            listener.bind(spare.address(data, name))
    except OSError as error:
        listener.close()
        raise DeskbellError(
            f"Cannot make {data / name}: {error.strerror}. Name another folder with --data."
        ) from error
    return listener


async def _converse(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, commands: Mapping[str, Command]
) -> None:
    with contextlib.suppress(ConnectionError, TimeoutError):
        try:
            while line := await asyncio.wait_for(reader.readline(), PATIENCE_S):
                writer.write(await _reply(line, commands) + b"\n")
                await asyncio.wait_for(writer.drain(), PATIENCE_S)
        except ValueError:
            writer.write(_refusal(f"A request can have up to {LONGEST_REQUEST:,} bytes.") + b"\n")


async def _reply(line: bytes, commands: Mapping[str, Command]) -> bytes:
    try:
        command, arguments = _parse(line, commands)
        return msgspec.json.encode({"result": await command(**arguments)})
    except DeskbellError as error:
        return _refusal(str(error))
    except Exception:
        log.exception("A control command failed")
        return _refusal("The command failed. The daemon's log says why.")


def _parse(line: bytes, commands: Mapping[str, Command]) -> tuple[Command, dict[str, Any]]:
    """Arguments must be of the types that the command declares: "false" is not a way to say yes."""
    try:
        request = msgspec.json.decode(line, type=dict[str, Any])
        name = str(request.pop("command", ""))
        if name not in commands:
            raise DeskbellError(unknown("command", name, commands))
        command = commands[name]
        inspect.signature(command).bind(**request)
        types = get_type_hints(command) if inspect.isroutine(command) else {}
        return command, {key: msgspec.convert(value, types.get(key, Any)) for key, value in request.items()}
    except (msgspec.DecodeError, TypeError, UnicodeError, RecursionError) as error:
        raise DeskbellError(f"The request is not understood: {error}.") from None


def _refusal(cause: str) -> bytes:
    return json.dumps({"error": cause}).encode()
