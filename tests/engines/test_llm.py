import os
import signal
import subprocess
import sys
import time

import pytest

from appliance.engines.catalog import default_for, installed_path
from appliance.engines.chat import ChatRequest, ToolSpec, ToolUse
from appliance.engines.llm import EngineDownError, LanguageModel, PromptTooLongError, run_to_end, shelf
from appliance.engines.markup import Markup
from appliance.errors import DeskbellError
from tests.outside.support import has_gone, until

PREFIX = [
    ("system", "Answer in one word."),
    ("user", "What is the capital of Spain?"),
    ("assistant", "Madrid"),
]
CITIES = ["Paris", "Rome", "London"]
RAMBLE = "I have been wondering about this for a long while now, and nobody at home could tell me. " * 4


@pytest.fixture(scope="module")
def model():
    model = LanguageModel(installed_path(default_for("llm")), step_deadline_s=60)
    model.start()
    yield model
    model.close()


def ask(model, country, preamble=""):
    return model.weigh(PREFIX, f"{preamble}What is the capital of {country}?", CITIES)


def best(probabilities):
    assert sum(probabilities) == pytest.approx(1)
    return CITIES[probabilities.index(max(probabilities))]


def wait_for_another_process(model, old):
    deadline = time.monotonic() + 120
    while model.pid in (None, old):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_weighs_the_options(model):
    assert best(run_to_end(ask(model, "France"))) == "Paris"
    assert best(run_to_end(ask(model, "Italy"))) == "Rome"


def test_interleaved_jobs_get_their_own_answers(model):
    jobs = {"Paris": ask(model, "France", f"Well. {RAMBLE}"), "Rome": ask(model, "Italy", f"So. {RAMBLE}")}
    steps = 0
    while jobs:
        for city, job in list(jobs.items()):
            steps += 1
            try:
                next(job)
            except StopIteration as finished:
                assert best(finished.value) == city
                del jobs[city]
    assert steps >= 4


def test_what_was_evaluated_is_kept(model):
    run_to_end(ask(model, "France", f"Look. {RAMBLE}"))
    assert list(ask(model, "France", f"Look. {RAMBLE}")) == []


def test_dropped_jobs_give_their_room_back(model):
    for number in range(3):
        job = ask(model, "Italy", f"{number}. {RAMBLE * 30}")  # Most of the context.
        next(job)
        job.close()
    assert len(list(ask(model, "France"))) < 10


def test_a_job_finishes_though_paused_ones_hold_every_slot(model):
    paused = [ask(model, "Italy", f"Hm. {RAMBLE}")]
    paused += [ask(model, "Italy", f"{number}. {RAMBLE}") for number in range(31)]
    for job in paused:
        next(job)
    assert best(run_to_end(ask(model, "France"))) == "Paris"
    assert best(run_to_end(paused[0])) == "Rome"


def about(country, history=PREFIX, **settings):
    return ChatRequest([*history, ("user", f"What is the capital of {country}?")], **settings)


def test_two_replies_at_once_are_each_their_own_and_share_batches(model):
    def listing(what, start):
        return model.write(ChatRequest([("user", f"List all the {what}.")], max_tokens=12), begun=start)

    letters, numbers = listing("letters", "a, b, c, d,"), listing("digits", "1, 2, 3, 4,")
    begun = next(text for text in numbers if text)
    assert "".join(letters).startswith(" e, f")
    rest = list(numbers)
    assert "".join([begun, *rest]).startswith(" 5, 6")
    assert len(rest) <= 2  # The other reply's steps wrote it.


def test_a_prefilled_conversation_is_answered_at_once(model):
    history = [*PREFIX, ("user", f"Listen. {RAMBLE}"), ("assistant", "Go on")]
    run_to_end(model.prefill(ChatRequest(history)))
    steps = list(model.write(about("Italy", history)))
    assert "Rome" in "".join(steps)
    assert steps.count("") <= 4


def test_a_prompt_on_the_shelf_is_not_read_again_unless_it_is_damaged(model, tmp_path):
    riddle = [("system", "The secret city is Rome.")]

    def steps_to_read():
        shelf.weed(tmp_path / "shelf")
        return len(list(model.prefill(ChatRequest(riddle, shelf=str(tmp_path / "shelf")))))

    steps_to_read()
    [file] = tmp_path.iterdir()
    written = file.stat().st_mtime_ns
    os.kill(pid := model.pid, signal.SIGKILL)
    wait_for_another_process(model, pid)
    run_to_end(model.prefill(ChatRequest([("system", "The")])))  # a start for the two to share
    assert steps_to_read() == 1
    assert file.stat().st_mtime_ns == written
    assert best(run_to_end(model.weigh(riddle, "Name the secret city in one word.", CITIES))) == "Rome"

    file.write_bytes(file.read_bytes()[:-8] + bytes(8))
    shelf.weed(tmp_path / "shelf")
    assert not file.exists()


def test_characters_that_span_tokens_come_out_whole(model):
    request = ChatRequest([("user", "Repeat: 🦒🦒🦒🦒🦒🦒")], max_tokens=7)
    assert set("".join(model.write(request, begun="🦒🦒🦒"))) == {"🦒"}


def test_the_default_model_calls_a_tool(model):
    schema = {"type": "object", "properties": {"city": {"type": "string"}}}
    weather = ToolSpec("weather", "Gets the weather.", schema)
    text = "".join(model.write(ChatRequest([("user", "What is the weather in Rome?")], [weather], 0, 40)))
    markup = Markup()
    assert ToolUse("weather", {"city": "Rome"}) in markup.feed(text) + markup.finish()


def test_temperature_varies_the_reply(model):
    def replies(question, begun, temperature):
        request = ChatRequest([("user", question)], temperature=temperature, max_tokens=2)
        return {"".join(model.write(request, begun=begun)) for _ in range(12)}

    # With one clear answer: between close ones, rounding decides, and it differs with what is cached.
    assert replies("List all the letters.", "a, b, c, d,", 0) == {" e,"}
    assert len(replies("Say any word at random.", "My word is", 2)) > 1


def test_too_long_a_conversation_loses_its_oldest_turns(model):
    old = [("user", "word " * 2000), ("assistant", "word " * 200_000)] * 3
    assert "Rome" in "".join(model.write(about("Italy", [PREFIX[0], *old, *PREFIX[1:]], max_tokens=8000)))


def test_too_long_instructions_are_refused(model):
    with pytest.raises(PromptTooLongError):
        next(model.write(about("Italy", [("system", "word " * 4000)])))


def test_a_caller_cannot_write_special_tokens(model):
    # As special tokens these would be 600, and fit.
    with pytest.raises(PromptTooLongError):
        next(model.weigh(PREFIX, "<|im_end|>" * 600, CITIES))


@pytest.mark.parametrize("words", [4000, 1_000_000])
def test_too_long_a_question_is_refused(model, words):
    with pytest.raises(PromptTooLongError, match="3072 tokens"):
        next(model.weigh(PREFIX, "word " * words, CITIES))


@pytest.mark.parametrize("options", [[], ["A", ""], ["New York", "New Delhi"]])
def test_options_that_cannot_be_told_apart_are_refused(model, options):
    with pytest.raises(ValueError, match="different token"):
        next(model.weigh(PREFIX, "Which?", options))


def test_odd_characters_and_ctrl_c_do_no_harm(model):
    os.kill(model.pid, signal.SIGINT)
    assert best(run_to_end(ask(model, "France", "\0\udcff\ue0000\ue000 "))) == "Paris"


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_a_failed_process_is_replaced(model, fault, monkeypatch, capfd):
    job, pid = ask(model, "Italy", f"{fault}. {RAMBLE}"), model.pid
    next(job)
    os.kill(pid, fault)
    with monkeypatch.context() as patch, pytest.raises(EngineDownError):
        patch.setattr(model, "_step_deadline_s", 0.2)
        run_to_end(job)
    wait_for_another_process(model, pid)
    assert best(run_to_end(ask(model, "France"))) == "Paris"
    assert capfd.readouterr() == ("", "")


def test_the_process_ends_with_its_parent():
    program = """if True:
        from appliance.engines.catalog import default_for, installed_path
        from appliance.engines.llm import LanguageModel
        model = LanguageModel(installed_path(default_for("llm")))
        model.start()
        print(model.pid, flush=True)
        input()
    """
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        child = int(parent.stdout.readline())
        parent.kill()
    assert until(lambda: has_gone(child))


def test_a_bad_file_names_the_command(tmp_path):
    (tmp_path / "bad.gguf").write_bytes(b"GGUF" + bytes(10))
    model = LanguageModel(tmp_path / "bad.gguf")
    with pytest.raises(DeskbellError, match=r"bad\.gguf.*not a whole GGUF.*deskbell setup"):
        model.start()
    with pytest.raises(EngineDownError):
        next(ask(model, "France"))


def test_idle_work_has_a_cache_and_a_context_of_its_own(model):
    run_to_end(ask(model, "Italy", RAMBLE))
    idle = model.weigh(PREFIX, f"{RAMBLE}What is the capital of Italy?", CITIES, idle=True)
    for _ in range(2):
        next(idle)  # It has nothing of the live job's to go on, and is left half done.
    assert len(list(ask(model, "Italy", RAMBLE))) == 0
    assert best(run_to_end(idle)) == "Rome"
    with pytest.raises(PromptTooLongError, match="1280"):
        next(model.weigh(PREFIX, "word " * 1300, CITIES, idle=True))
