import asyncio
import contextlib
import io
import itertools
import json
import logging
import shutil
import socket
import subprocess

import httpx2
import numpy as np
import pytest
import soundfile

from appliance.conversation.moves import Question
from appliance.daemon.models import Models
from appliance.daemon.speech import AgentVoice
from appliance.engines import chain
from appliance.engines.catalog import catalog, default_for, installed_path
from appliance.engines.chat import ChatRequest, EngineDownError, Thought, ToolSpec, ToolUse, Words
from appliance.engines.scheduler import Priority
from appliance.engines.supertonic import configuration
from appliance.engines.tts import open_voice
from appliance.errors import DeskbellError
from appliance.store.cache import Cache
from tests.daemon.engines import configure, engines_of
from tests.engines.stand_in import END, StandIn, event, words

pytestmark = pytest.mark.anyio

KEY = "sk-hunter2"
BOOK = ToolSpec("book", "Books a table.", {"type": "object", "properties": {"people": {"type": "integer"}}})
REQUEST = ChatRequest([("system", "Be brief."), ("user", "A table for two, please.")], [BOOK], 0.5, 40)
COUNT = ChatRequest([("user", "Count from 1 to 9, with commas.")], max_tokens=30)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("appliance"), "propagate", True)
    caplog.set_level(logging.DEBUG, "appliance")
    return caplog


async def pieces_of(engines, request=REQUEST):
    return [piece async for piece in engines.reply(request, Priority.WAITING)]


async def text_of(engines, request=REQUEST):
    return "".join(piece.text for piece in await pieces_of(engines, request))


def call(**function):
    return event({"tool_calls": [{"index": 0, "function": function}]})


async def test_a_server_streams_thoughts_words_and_tool_calls(tmp_path):
    parts = [event({"reasoning_content": "Hm."}), *words("<thi", "nk>So.</think>", "Yes.")]
    parts += [call(name="book", arguments=""), call(arguments='{"peo'), call(arguments='ple": 2}'), *END]
    with StandIn(parts) as server:
        async with engines_of(tmp_path, llm={"url": server.url, "model": "m", "api_key": KEY}) as engines:
            pieces = await pieces_of(engines)
    assert pieces == [Thought("Hm."), Thought("So."), Words("Yes."), ToolUse("book", {"people": 2})]
    assert server.requests[0].path == "/v1/chat/completions"
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert server.asked()["model"] == "m"
    assert server.asked()["tools"][0]["function"]["parameters"] == BOOK.parameters


async def test_a_server_that_does_not_stream_can_choose(tmp_path):
    body = json.dumps({"choices": [{"message": {"content": " B) the second"}}]}).encode()
    with StandIn([body], kind="application/json") as server:
        async with engines_of(tmp_path, llm=server.url) as engines:
            assert await engines.choose(Question("the price", ("When?", "How much?"), ()), None) == 1


FAILURES = {
    "error": {"status": 500, "parts": [KEY.encode()]},
    "refusal": {"status": 400},
    "redirect": {"status": 307, "headers": {"Location": "/elsewhere"}},
    "silence": {"stalls": True},
    "empty": {},
    "a web page": {"kind": "text/html", "parts": [b"<html>"]},
    "garbage": {"parts": [b"data: \xff{{\n\n"]},
    "error event": {"parts": [b'data: {"error": {"message": "no"}}\n\n', *END]},
    "half a call": {"parts": [call(name="book", arguments='{"peo')]},
    "flood": {"kind": "application/json", "parts": itertools.repeat(b" " * 65536)},
}


@pytest.mark.parametrize("failure", FAILURES)
async def test_the_next_model_gets_the_same_conversation_and_tools(tmp_path, failure, logged):
    with StandIn(**FAILURES[failure]) as first, StandIn([*words("Yes."), *END]) as second:
        llm = [{"url": first.url, "timeout": 1, "api_key": KEY}, second.url, "none"]
        async with engines_of(tmp_path, llm=llm) as engines:
            assert await pieces_of(engines) == [Words("Yes.")]
    assert first.asked(0) == second.asked()
    assert [request.path for request in first.requests] == ["/v1/chat/completions"]
    assert f"127.0.0.1:{first.server_port}" in logged.text
    assert KEY not in logged.text


async def test_a_failed_server_is_rested_and_comes_back(tmp_path, logged, monkeypatch):
    monkeypatch.setattr(chain, "FIRST_REST_S", 0.01)
    with StandIn(status=503) as first, StandIn([*words("Second."), *END]) as second:
        async with engines_of(tmp_path, llm=[first.url, second.url, "none"]) as engines, asyncio.timeout(60):
            assert [await text_of(engines) for _ in range(3)] == ["Second."] * 3
            assert sum(b"table" in request.body for request in first.requests) == 1
            first.parts, first.status = [*words("First."), *END], 200
            while await text_of(engines) != "First.":
                await asyncio.sleep(0.02)
    assert (logged.text.count("is not answering"), logged.text.count("is answering again")) == (1, 1)


async def test_with_nothing_left_the_reply_fails_and_a_silent_server_is_not_waited_for_twice(tmp_path):
    with StandIn(stalls=True) as server:
        async with engines_of(tmp_path, llm=[{"url": server.url, "timeout": 0.6}, "none"]) as engines:
            for _ in range(2):
                with pytest.raises(EngineDownError, match=r"no answer in 0\.6 s"):
                    await pieces_of(engines)
    assert len(server.requests) == 1


async def test_closing_a_reply_hangs_up_on_the_server(tmp_path):
    with StandIn(words("Well"), stalls=True) as server:
        async with engines_of(tmp_path, llm=server.url) as engines:
            async with contextlib.aclosing(engines.reply(REQUEST, Priority.WAITING)) as reply:
                assert await anext(reply) == Words("Well")
            assert await asyncio.to_thread(server.client_left.wait, 30)


async def test_the_box_finishes_a_reply_that_broke_off_and_then_serves_two_calls(tmp_path, logged):
    with StandIn(words("1, 2,", " 3,")) as server:
        async with engines_of(tmp_path, llm=server.url, device="cuda") as engines:
            assert (await text_of(engines, COUNT)).startswith("1, 2, 3, 4, 5")
            asked = [f"What is the capital of {country}?" for country in ("France", "Italy")]
            paris, rome = await asyncio.gather(
                *(text_of(engines, ChatRequest([("user", text)], max_tokens=10)) for text in asked)
            )
    assert "Paris" in paris
    assert "Rome" in rome
    assert "runs on cuda" in logged.text or "runs on the CPU, though" in logged.text


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on PATH")
async def test_the_box_takes_over_from_a_real_server_that_is_stopped_in_mid_reply(tmp_path, logged):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = ["llama-server", "-m", installed_path(default_for("llm")), "-c", "512", "-t", "1"]
    server = subprocess.Popen(
        [*command, "--host", "127.0.0.1", "--port", str(port)], stderr=subprocess.DEVNULL
    )
    url, text = f"http://127.0.0.1:{port}", ""
    try:
        async with httpx2.AsyncClient(trust_env=False) as client, asyncio.timeout(120):
            while True:
                with contextlib.suppress(httpx2.TransportError):
                    if (await client.get(f"{url}/health")).is_success:
                        break
                await asyncio.sleep(0.2)
        async with engines_of(tmp_path, llm={"url": url, "timeout": 60}) as engines:
            async for piece in engines.reply(COUNT, Priority.WAITING):
                text += piece.text
                if "3" in piece.text:
                    assert "is not answering" not in logged.text
                    server.kill()
    finally:
        server.kill()
        server.wait()
    assert "1, 2, 3, 4, 5, 6, 7, 8, 9" in text
    assert text.count("2") == 1
    assert "broke off" in logged.text


async def test_a_server_transcribes_until_it_fails_and_then_the_box_does(tmp_path, speak):
    speech = speak("I would like to book a table.")
    with StandIn([b'{"text": " From the server. "}'], kind="application/json") as server:
        async with engines_of(tmp_path, stt=server.url) as engines:
            assert await engines.transcribe(speech) == "From the server."
            server.parts = [b"[]"]
            assert "table" in await engines.transcribe(speech)
    assert server.requests[0].path == "/v1/audio/transcriptions"
    assert all(part in server.requests[0].body for part in (b"RIFF", b"Siobhan", b'name="language"'))


async def test_a_stand_in_voice_is_not_cached_as_the_first(tmp_path, data):
    tone = io.BytesIO()
    soundfile.write(tone, np.sin(np.arange(240_000) / 10) / 2, 24_000, format="WAV")

    async def greeting():
        models = Models(settings)
        with contextlib.closing(Cache(data)) as cache:
            voice = AgentVoice(agent, settings, models, cache)
            await voice.synthesise_ahead(["Hello there."])
            sound = await voice.sound("Hello there.", Priority.WAITING)
        await models.close()
        return len(sound) / 32_000

    with StandIn([b"not a sound"], kind="audio/wav") as server:
        agent, settings = configure(tmp_path, {"tts": {"url": server.url, "voice": "ann"}})
        assert 0 < await greeting() < 3
        server.parts = [tone.getvalue()]
        assert await greeting() == pytest.approx(10)
    assert server.asked() == {"voice": "ann", "input": "Hello there.", "speed": 1, "response_format": "wav"}
    assert await greeting() == pytest.approx(10)  # The server is gone, and its speech is kept.


def test_a_supertonic_folder_is_checked_before_it_is_loaded(tmp_path):
    with pytest.raises(DeskbellError, match=r"lacks duration_predictor\*\.onnx"):
        open_voice(tmp_path)
    for name in catalog()["supertonic-3"].files:
        (tmp_path / name).touch()
    assert configuration(tmp_path, "cpu").validate()


async def test_a_recogniser_of_an_unknown_kind_stops_the_start(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/tokens.txt").touch()
    shutil.copy(installed_path(default_for("vad")), tmp_path / "own/model.onnx")
    async with engines_of(tmp_path, stt="own", llm="none") as engines:
        with pytest.raises(DeskbellError, match="does not know its kind of model"):
            await engines.warm_up()


async def test_an_engine_that_agents_share_is_warmed_up_once():
    class Counted(chain.Engine):
        checks = 0

        async def check(self):
            self.checks += 1

    engine = Counted("shared")
    for _ in range(2):
        await chain.Chain([engine]).warm_up()
    assert engine.checks == 1
