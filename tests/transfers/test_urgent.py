import asyncio
from datetime import datetime
from pathlib import Path

import pytest

from appliance.conversation import events as e
from appliance.daemon.text_call import TextCall
from tests.conversation.front_desk import DENTAL, FrontDesk
from tests.conversation.timeline import Timeline
from tests.tools.shop import ASK

BURST = {
    "description": "Ring the plumber on call.",
    "examples": ["A pipe has burst.", "My basement is flooding.", "Water is pouring through the ceiling."],
    "urgent": True,
    "steps": [{"transfer": ["201", "202"]}],
}


def at_night(*steps, **changes):
    tool = BURST | {"steps": [*steps, *BURST["steps"]]}
    return Timeline(
        "2027-03-03T02:00", closed="We are closed.", tools={"burst": tool}, person=None, **changes
    )


@pytest.mark.parametrize(
    "words",
    [
        "A pipe has burst.",
        "Nobody is in danger, but a pipe has burst.",
        "It's not a matter of life or death, but my basement is flooding.",
        "I don't smell gas. Water is pouring through the ceiling.",
    ],
)
def test_an_urgent_tool_transfers_while_closed(words):
    call = at_night()
    assert "9 1 1" not in call.ask(words)
    assert call.outcome == "transferred"


def test_words_of_danger_get_the_advice_and_then_the_tool_that_they_ask_for():
    call = at_night()
    assert "9 1 1" in call.ask("A pipe has burst and the basement is flooding, the house is in danger.")
    assert call.outcome == "transferred"


@pytest.mark.parametrize(
    "words", ["My husband is not breathing.", "I'm not in danger, but she is unconscious."]
)
def test_a_danger_to_life_gets_the_advice_alone(words):
    call = at_night()
    assert "9 1 1" in call.ask(words)
    assert not call.tool_calls


def test_the_calls_limit_waits_for_an_urgent_tool():
    call = at_night({"say": "Please hold. " * 20}, timeouts={"call": 10})
    call.ask("A pipe has burst.")
    assert call.time_of_last(e.HangUp) > 10
    assert call.outcome == "transferred"


def test_time_on_hold_does_not_count_towards_the_calls_limit():
    call = Timeline(greeting="Hello.", timeouts={"call": 30})
    call.tools_succeed, call.transfer_s = False, 60
    assert call.ask("Put me through to the parts counter.").endswith("Would you like to leave a message?")
    assert call.ask("Yes.") == "Who is calling?"
    assert call.wait(40).outcome == "timed_out"


def test_an_urgent_tool_that_fails_before_its_transfer_leaves_its_message(shop):
    shop.answers(500)
    shop.order_tool(shop.get(), {"transfer": "201"}, urgent=True)
    assert "I have left them an urgent message" in shop.ask().say
    [message] = shop.record["messages"]
    assert (message["urgent"], message["phone"]) == (True, "+13125550143")
    assert message["text"].endswith(f'"{ASK}"\norder: 4417')


def test_an_urgent_tool_whose_caller_is_through_leaves_none(shop):
    shop.answers(500)
    shop.order_tool({"transfer": ["201", "202"]}, shop.get(), urgent=True)
    shop.ask()
    assert shop.last_call.transferred_to == "201"
    assert not shop.record["messages"]


def test_a_caller_who_hangs_up_before_the_read_back_is_answered_is_not_lost(shop):
    shop.order_tool({"transfer": "201"}, urgent=True, confirm="Shall I ring them?")
    shop.ask()
    [message] = shop.record["messages"]
    assert (message["urgent"], message["confirmed"]) == (True, False)
    assert "4417" in message["text"]


PRICED = BURST | {
    "parameters": {
        "address": {"type": "text", "ask": "What is the address?"},
        "phone": {"type": "phone", "ask": "What is your number?"},
    },
    "confirm": "A visit costs $189. Shall I ring the plumber?",
}
TO_THE_PHONE = ("A pipe has burst.", "14 Elm Street")
TO_THE_PRICE = (*TO_THE_PHONE, "312 555 0177")


def after(*turns, **changes):
    call = Timeline(
        "2027-03-03T02:00", closed="We are closed.", tools={"burst": PRICED | changes}, person=None
    )
    for words in turns:
        call.ask(words)
    return call


def kept(call):
    return [each.call.tool for each in call.conversation.close({}) if isinstance(each, e.KeepUnconfirmed)]


@pytest.mark.parametrize("words", ["Hurry!", "Please, quickly.", "Just do it.", "It can't wait."])
def test_impatience_at_the_read_back_is_a_yes(words):
    assert after(*TO_THE_PRICE, words).outcome == "transferred"


@pytest.mark.parametrize("words", ["Don't do it.", "No hurry.", "How quickly can he come?"])
def test_what_only_sounds_like_impatience_rings_nobody(words):
    assert not after(*TO_THE_PRICE, words).tool_calls


@pytest.mark.parametrize(
    "turns", [["I want a person."], ["I don't know my number.", "I don't know.", "No idea."]]
)
def test_a_person_or_three_misses_run_it_with_what_it_has(turns):
    call = after(*TO_THE_PHONE, *turns)
    assert call.tool_calls == [("burst", {"address": "14 Elm Street", "phone": "+13125550143"})]
    assert not kept(call)


def test_an_urgent_form_is_kept_when_another_takes_its_place():
    assert kept(after(*TO_THE_PHONE, "Can I leave a message?")) == ["burst"]


@pytest.mark.parametrize("words", ["No.", "No, it's too expensive.", "I'll wait until morning."])
def test_a_no_to_the_price_is_accepted(words):
    call = after(*TO_THE_PRICE, words)
    assert call.replies[-1] == "Okay, I won't ring anyone. Would you like to leave a message?"
    assert not call.tool_calls
    assert not kept(call)


def test_the_message_that_follows_a_no_holds_what_was_said():
    form = after(*TO_THE_PRICE, "No.", "Yes.").conversation.state.form
    assert form.aside == "A pipe has burst. 14 Elm Street."


def test_a_no_to_values_that_were_read_back_is_first_taken_for_a_correction():
    call = after(*TO_THE_PRICE, "No.", confirm="Shall I send someone to {{args.address}}?")
    assert call.replies[-1] == "What should I change?"
    assert call.ask("Nothing.").endswith("leave a message?")


def test_a_no_with_a_correction_goes_on():
    assert "$189" in after(*TO_THE_PRICE, "No, my number is 312 555 0188.").replies[-1]


@pytest.mark.parametrize("turns", [TO_THE_PHONE[:1], TO_THE_PHONE])
def test_the_message_after_a_hang_up_has_the_callers_words_and_number(shop, turns):
    shop.agent(tools={"burst": PRICED})
    shop.call(*turns)
    [message] = shop.record["messages"]
    assert (message["urgent"], message["phone"]) == (True, "+13125550143")
    assert f'"{" ".join(turns)}"' in message["text"]


def test_a_key_is_not_quoted_as_the_callers_words(shop):
    async def press_and_hang_up():
        async with shop.open():
            call = await shop.ring()
            await call.reply_to("3", keyed=True)
            await call.reply_to("14 Elm Street")
            await shop.hang_up(call)

    shop.agent(tools={"burst": PRICED}, keypad={"3": "burst"})
    asyncio.run(press_and_hang_up())
    assert 'said: "14 Elm Street"' in shop.record["messages"][0]["text"]


OFFER = "I can try to reach someone now. Would you like that?"


@pytest.fixture
def plumber(shop):
    shop.folder = Path(__file__).parents[2] / "config" / "plumber"

    async def talk(turns):
        async with shop.open():
            night = datetime(2027, 1, 8, 2, tzinfo=shop.reception.office.settings.zone)
            call = TextCall(shop.reception, "office", "3035550177", night)
            await call.greeting()
            replies = [(await call.reply_to(words)).say for words in turns]
            await call.close()
            return replies[-1]

    return lambda *turns: asyncio.run(talk(turns))


@pytest.mark.parametrize(
    "words",
    [
        "Water is pouring on the electrical panel and it's sparking",
        "Can I speak to the on-call plumber?",
        "my pipes froze and one just split open",
        "raw sewage in the bathtub",
    ],
)
def test_a_plain_emergency_starts_the_urgent_tool_or_is_offered_it(plumber, words):
    assert plumber(words).endswith((OFFER, "What is the address?"))


@pytest.mark.parametrize(
    "words", ["I have a dripping tap, no rush", "Do you install water heaters?", "Where is the main valve?"]
)
def test_a_routine_request_is_not_offered_it(plumber, words):
    reply = plumber(words)
    assert OFFER not in reply
    assert "burst" not in reply


def test_the_offer_is_taken_up_by_a_yes_and_not_made_again_after_a_no(plumber):
    split = "my pipes froze and one just split open"
    assert plumber(split, "Yes.").endswith("What is the address?")
    assert OFFER not in plumber(split, "No.", split)


@pytest.mark.parametrize(
    ("note", "is_offered"),
    [("A pipe has burst and the basement is flooding", True), ("Please send me a copy of my invoice", False)],
)
def test_a_message_that_tells_of_an_emergency_is_followed_by_the_offer(plumber, note, is_offered):
    reply = plumber("Can I leave a message?", "Pat Lee", "303 555 0177", note, "Yes.")
    assert reply.endswith(OFFER) == is_offered


def test_trouble_at_the_start_of_a_long_turn_outweighs_the_question_at_its_end():
    reply = FrontDesk(DENTAL.with_name("plumber")).say(
        "A pipe has burst in the basement and the water is rising really quickly around the furnace and all"
        " of our boxes, and nobody else is answering their phone. What do you charge?"
    )
    assert "main valve" in reply
