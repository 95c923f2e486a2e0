"""Sound in, behaviour out: the real ear, models and conversation, behind a simulated phone line."""

import re

import numpy as np
import pytest

from appliance.audio import pcm
from appliance.conversation import events as e
from appliance.language.figures import Figured
from appliance.language.pack import load_language
from bench.listening import scenes
from bench.listening.room import RATE, USUAL_DB, Echo, Room, at_level, gain, trimmed

OIL, TOW = "How much is an oil change?", "Can you tow my car to the garage?"
BYSTANDER = "vm-nobodyavail"


def rumble(seconds, decibels):
    noise = np.convolve(np.random.default_rng(0).normal(size=seconds * RATE), np.ones(6), "same")
    return at_level(noise.astype(np.float32), decibels)


def knocks():
    knock = np.sin(np.arange(RATE // 4) * 0.15) * np.geomspace(1, 1e-3, RATE // 4)
    return at_level(np.tile(knock, 4).astype(np.float32))


@pytest.mark.parametrize("silence_s", [0, 6])
def test_a_no_of_a_fifth_of_a_second_is_heard(ring, recorded, silence_s):
    """FIELD 20 and 21."""
    word = trimmed(recorded("vm-no"))[: RATE // 5] * np.hanning(2 * RATE // 5)[RATE // 5 :].clip(max=0.2) * 5
    sound = np.pad(word.astype(np.float32), (silence_s * RATE, RATE // 10))
    assert ring(lambda caller: scenes.answer(caller, scenes.QUESTION, sound)).value is False


def test_a_lone_yes_is_heard(ring, says):
    assert ring(lambda caller: scenes.answer(caller, scenes.QUESTION, says("Yes."))).value is True


@pytest.mark.parametrize("written", ["Да.", "Não.", "Jā.", "Нет."])
def test_a_word_in_another_language_is_understood_or_asked_again(ring, written):
    """FIELD 22."""

    async def scene(caller):
        await caller.prompt(scenes.QUESTION)
        await caller.hear_out()
        began = caller.now
        await caller.prompt(written)
        return caller.since(began, e.RunTool), caller.since(began, e.Say)

    runs, [say, *_] = ring(scene)
    if runs:
        assert runs[0].call.args == {"value": written in ("Да.", "Jā.")}
    else:
        assert say.sentences[-1] == scenes.TOOLS["survey"]["parameters"]["value"]["ask"]


def test_noise_and_knocks_get_no_reply_but_the_inactivity_question(ring):
    """FIELD 23."""

    async def scene(caller):
        await caller.hear_out()
        began = caller.now
        for _ in range(4):
            await caller.wait(11)
            await caller.say(knocks())
        return caller.since(began, e.Say)

    assert [say.sentences for say in ring(scene, Room(rumble(5, USUAL_DB - 10)))] == [
        ("Are you still there?",)
    ]


@pytest.mark.parametrize(
    ("echo", "listening"),
    [
        (Echo(0.05), {}),
        (Echo(0.3, wanders=True), {}),
        (Echo(0.4, is_speakerphone=True), {}),
        (Echo(0.2, is_speakerphone=True), {"echo_cancellation": True}),
    ],
)
def test_its_own_voice_is_ignored_and_a_caller_over_it_is_not(ring, says, echo, listening):
    """FIELD 24."""
    request = says(TOW)

    async def scene(caller):
        await caller.hear_out()
        await caller.wait(2)
        assert not caller.since(0, e.Heard) + caller.since(0, e.StopSpeaking)
        return await scenes.intrude(caller, request)

    result = ring(scene, Room(echo=echo), **listening)
    assert result.span.start < result.stopped_at < result.span.end
    assert "garage" in result.heard
    assert "century" not in result.heard


def test_okay_in_the_middle_of_the_question_is_not_the_yes(ring, says):
    """FIELD 25."""
    okay = says("Okay.")

    async def scene(caller):
        await caller.hear_out()
        await caller.prompt(scenes.QUESTION)
        await caller.wait(1)
        began = (await caller.say(okay)).start
        await caller.hear_out()
        await caller.wait(2)
        return caller.since(began, e.RunTool) + caller.since(began, e.Say)

    assert ring(scene) == []


def test_the_groups_of_a_number_are_waited_for_and_joined(ring, recorded):
    """FIELD 26."""
    groups = [[recorded(f"digits/{digit}") for digit in group] for group in ("312", "555", "0199")]
    sound = scenes.in_groups(groups, [1.5, 1.5])
    turn = ring(lambda caller: scenes.answer(caller, scenes.NUMBER, sound))
    assert not turn.is_talked_over
    assert turn.value == "+13125550199"


def test_stop_stops_it_and_knocks_do_not(ring, says):
    stop = says("Stop!")

    async def scene(caller):
        return await scenes.intrude(caller, knocks()), await scenes.intrude(caller, stop)

    knocked, told = ring(scene)
    assert knocked.stopped_at is None
    assert told.stopped_at


def test_a_reply_that_came_too_soon_gives_way_and_both_parts_are_answered(ring, says):
    sound = np.concatenate([says(OIL), np.zeros(round(0.7 * RATE), np.float32), says(TOW)])

    async def scene(caller):
        return await scenes.take_turn(caller, sound), caller.since(0, e.Say)[-1]

    turn, reply = ring(scene)
    assert turn.is_talked_over
    assert turn.yielded_s
    assert {"An oil change is $45.", "Our truck tows anywhere in the county."} <= set(reply.sentences)


@pytest.mark.parametrize(
    ("other_voices", "decibels", "is_heard"),
    [("balanced", -10, False), ("off", -10, True), ("balanced", 0, True), ("strict", 0, True)],
)
def test_a_bystander_is_ignored_but_not_whoever_is_handed_the_phone(
    ring, says, recorded, other_voices, decibels, is_heard
):
    request, other = says(TOW), recorded(BYSTANDER) * gain(decibels)

    async def scene(caller):
        await scenes.take_turn(caller, request)
        return await scenes.intrude(caller, other)

    result = ring(scene, other_voices=other_voices)
    assert bool(result.stopped_at) == bool(result.heard) == is_heard


def test_a_caller_who_lowers_their_voice_is_still_heard(ring, recorded):
    async def scene(caller):
        await scenes.take_turn(caller, recorded("conf-onlyperson"))
        return await scenes.take_turn(caller, recorded(BYSTANDER) * gain(-10))

    assert "available" in ring(scene).heard


def test_a_faint_newcomer_is_heard_once_they_have_said_hello(ring, says, recorded):
    request = says(TOW)

    async def scene(caller):
        await scenes.take_turn(caller, request)
        names = (BYSTANDER, "hello", BYSTANDER)
        return [bool((await scenes.take_turn(caller, recorded(name) * gain(-12))).heard) for name in names]

    assert ring(scene) == [False, True, True]


def test_a_turn_ends_although_somebody_else_talks_on(ring, says, recorded):
    first, second, television = says(OIL), says(TOW), recorded("demo-congrats") * gain(-12)

    async def scene(caller):
        await scenes.take_turn(caller, first)
        goes_on_until = caller.begin_saying(television).end
        await caller.wait(3)
        turn = await scenes.take_turn(caller, second)
        assert caller.now < goes_on_until
        return turn

    assert ring(scene).answer == "towing"


@pytest.mark.parametrize(
    ("listening", "decibels"),
    [({"noise_reduction": 3}, 0), ({"gain_control": True}, -20), ({"second_check": True}, 0)],
)
def test_each_optional_stage_lets_a_request_through(ring, says, listening, decibels):
    sound = says("My car broke down.") * gain(decibels)

    async def scene(caller):
        return await scenes.take_turn(caller, sound), caller.since(0, e.Assess)

    turn, assessed = ring(scene, Room(rumble(5, USUAL_DB - 15 + decibels)), **listening)
    assert turn.answer == "towing"
    assert bool(assessed) == ("second_check" in listening)


def test_a_read_back_is_played_in_parts_and_counts_as_one_sentence(ring, transcribe):
    async def scene(caller):
        for line in ("Can I leave a message?", "Pat Lee.", "Please tell Sam that I rang."):
            await caller.prompt(line)
            await caller.hear_out()
        played, play = [], caller.play
        caller.play = lambda sound, mark: (played.append(pcm.from_bytes(sound)), play(sound, mark))
        await caller.prompt("312 555 0199")
        await caller.hear_out()
        return played, caller.call.conversation

    played, conversation = ring(scene)
    assert len(played) == 4
    assert conversation.memory.messages[-1][1] == "That is Pat Lee, on +13125550199. Is that right?"
    heard = Figured(transcribe(np.concatenate(played)), load_language("en")).text.lower()
    assert heard.startswith("that is")
    assert "5550199" in re.sub(r"\W", "", heard)
