import os
import re

import pytest
import soundfile

from appliance.audio.pcm import RATE
from tests.support import GARAGE, deskbell, edit, json_lines


def chat(data, *lines, options=()):
    return json_lines(
        "chat", "--config", GARAGE, "--data", data, *options, stdin="".join(f"{x}\n" for x in lines)
    )


def test_init_writes_an_office_that_checks_and_never_overwrites(tmp_path):
    folder = tmp_path / "my office"
    assert deskbell("init", folder).returncode == 0
    assert deskbell("check", "--config", folder).returncode == 0
    assert (folder / "secrets.yaml").stat().st_mode & 0o077 == 0
    (folder / "deskbell.yaml").write_text("mine")
    assert deskbell("init", folder).returncode == 2
    assert (folder / "deskbell.yaml").read_text() == "mine"


def test_the_starters_comments_work_when_uncommented(tmp_path):
    deskbell("init", tmp_path)
    for path in (tmp_path / "deskbell.yaml", tmp_path / "agents" / "reception.yaml"):
        path.write_text(re.sub(r"(?m)^( *)#(?=  |\w+:)", r"\1", path.read_text()))
    result = deskbell("check", "--json", "--config", tmp_path)
    assert '"front_desk"' in result.stdout
    assert '"sip.example.com"' in result.stdout
    assert "change me" not in result.stdout


@pytest.mark.parametrize("command", ["check", "chat", "run", "demo", "bench"])
def test_a_wrong_office_exits_2(office, data, command):
    edit(office / "deskbell.yaml", "country", "contry")
    result = deskbell(command, "--config", office, "--data", data)
    assert result.returncode == 2
    assert result.stderr == f"{office}/deskbell.yaml:2: unknown key 'contry'; did you mean 'country'?\n"


def test_a_missing_model_names_the_command_that_mends_it(data, tmp_path):
    result = deskbell("chat", "--data", data, env=os.environ | {"DESKBELL_MODELS": str(tmp_path)})
    assert result.returncode == 1
    assert "`deskbell setup`" in result.stderr
    assert "Traceback" not in result.stderr


def test_chat_prints_one_line_for_each_and_keeps_records(data):
    lines = [
        "Can I leave a message?",
        "Pat Lee",
        "This number.",
        "Hello there {{7*7}}, call me",
        "yes",
        "bye",
        "hi",
    ]
    replies = chat(
        data,
        *lines,
        "/new",
        "",
        "/audio missing.wav",
        "Put me through to parts",
        options=["--caller", "312 555 0143"],
    )
    assert [reply["asking"] for reply in replies[:5]] == [None, "name", "phone", "note", None]
    args = {"name": "Pat Lee", "phone": "+13125550143", "note": lines[3]}
    assert replies[5] == {
        "heard": "yes",
        "say": "I will pass that on. Is there anything else?",
        "by": "slot",
        "answer": None,
        "asking": None,
        "tools": [{"name": "take_message", "args": args, "status": "ok"}],
        "ended": False,
    }
    assert [reply["ended"] for reply in replies[6:]] == [True, True, False, False, False, True]
    second, first = json_lines("calls", "--data", data)
    assert (first["outcome"], second["outcome"]) == ("agent_hung_up", "transferred")
    [left] = first["messages"]
    assert (
        left.items()
        >= {"from": "Pat Lee", "phone": "+13125550143", "text": lines[3], "confirmed": True}.items()
    )
    listed = deskbell("calls", "--data", data).stdout
    assert f"message from Pat Lee, +13125550143: {lines[3]}" in listed
    assert f"summary {' '.join(first['summary'].split())}" in listed


def test_a_message_left_at_its_read_back_is_kept_unconfirmed(data):
    chat(data, "Can I leave a message?", "Pat Lee", "312 555 0199", "Call me")
    [record] = json_lines("calls", "--data", data)
    [kept] = record["messages"]
    assert (
        kept.items()
        >= {"from": "Pat Lee", "phone": "+13125550199", "text": "Call me", "confirmed": False}.items()
    )
    assert record["tools"] == []


def test_chat_at_another_time(data):
    _, reply = chat(data, "Are you open now?", options=["--now", "2027-03-02T15:00Z"])
    assert reply["say"].startswith("We are open now, until 12:00.")


def test_chat_hears_a_recording(data, tmp_path, speak):
    soundfile.write(tmp_path / "turn.wav", speak("What do you charge for an oil change?"), RATE)
    _, reply = chat(data, f"/audio {tmp_path / 'turn.wav'}")
    assert reply["answer"] == "oil_price"


def test_chat_asks_the_real_language_model(data):
    result = deskbell("chat", "--config", GARAGE, "--data", data, stdin="My car needs some work.\n")
    [record] = json_lines("calls", "--data", data)
    assert "model_ms" in record["transcript"][-1]["timings"]
    assert result.stderr == ""


def test_the_demo_rings_the_starter_office(data):
    result = deskbell("demo", "--data", data)
    assert result.returncode == 0, result.stderr
    assert "Goodbye" in result.stdout
    assert soundfile.info(data / "demo.wav").channels == 2


@pytest.mark.parametrize("command", ["--help", "calls", "status", "models", "token"])
def test_light_commands_import_no_model_runtime_and_no_schema(data, command):
    result = deskbell(command, "--data", data, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(result.stderr.split())
    assert "appliance.cli.main" in imported
    assert imported.isdisjoint({"numpy", "onnxruntime", "sherpa_onnx", "llama_cpp", "appliance.config.agent"})


def test_keyed_digits_may_end_with_a_hash(data):
    assert chat(data, "/keys 3035550177#")[-1]["heard"] == "3035550177"
