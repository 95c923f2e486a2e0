"""`replies: generated`, with a model that writes what each test tells it to."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.config.knowledge import Passage
from appliance.config.skills import Skill
from appliance.conversation import events as e
from appliance.conversation.generation.clauses import Clauses
from appliance.language.pack import load_language
from tests.conversation.timeline import Timeline

ODD = "Who won the game last night?"
CANNOT = "Sorry, I can't do that myself. Would you like to leave a message?"


def tokens(text):
    return re.findall(r"\s*\S{1,3}", text)


def generating(*pieces, router="off", **options):
    written = [token for piece in pieces for token in (tokens(piece) if isinstance(piece, str) else [piece])]
    return Timeline(writer=lambda brief: written, replies="generated", router=router, **options)


def dialogue(call):
    return [message for message in call.all(e.Compose)[-1].brief.messages if message[0] != "system"]


def instructions(call):
    return " ".join(text for role, text in call.all(e.Compose)[-1].brief.messages if role == "system")


def clauses_of(pieces):
    clauses = Clauses(load_language("en"), ["parts"], "It is $12.50, or 1200 a year. Ring +13125550111.")
    return [clause for piece in pieces for clause in clauses.feed(piece)] + clauses.finish()


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        (
            "Yes, we can do that, for $12.50. Ask Dr. Lee, today.",
            ["Yes,", "we can do that,", "for $12.50.", "Ask Dr. Lee, today."],
        ),
        (
            "## Hours\n- **Monday**: nine\n2. See [our site](http://x.y). 😊",
            ["Hours", "Monday: nine", "See our site."],
        ),
        ('Sure. {"name": "parts", "arguments": {}} Done.', ["Sure."]),
        ("take_message(name='Pat')", []),
        ("```json\nanything\n```", []),
        ("Thought: they want hours. I should look.\nAssistant: We open at nine.", ["We open at nine."]),
        ("*smiles* Hello [pause] there.", ["Hello there."]),
        ("Write to front_desk@example.com today.", ["Write to front_desk@example.com today."]),
        ("We open at nine. And on Sundays we", ["We open at nine."]),
        ("Okay. I'll transfer you now. Goodbye.", ["Okay."]),
        ("It is $1,200.00 at 9:30 on 312-555-0111.", ["It is $1,200.00 at 9:30 on 312-555-0111."]),
        ("Good news. The rate is 2.5% now. Enjoy.", ["Good news."]),
        ("Call 1-800-123-4567.", []),
        ("That is $15.", []),
        ("Your visit has been booked.", []),
    ],
)
def test_only_speech_is_spoken(written, spoken):
    assert clauses_of(written) == clauses_of(tokens(written)) == spoken


@given(
    st.lists(
        st.sampled_from(["We ", "are", " open", ".", ",", " ", "\n", "**", "{", "<b>", "`", "#", "A", "1"])
    )
)
def test_no_markup_gets_through(pieces):
    assert not re.search(r"[{*`\n]|<b", "".join(clauses_of(pieces)))


def test_the_first_clause_is_spoken_while_the_rest_is_written():
    call = (
        generating("I do not follow sport, " + "and so on " * 20 + "at all.").settle().talk(ODD).until_reply()
    )
    assert call.replies[-1] == "I do not follow sport,"
    assert call.gap < 1
    assert call.settle().all(e.Say)[-1].continues


def test_the_router_stays_in_front():
    call = generating("No idea.", router="on")
    assert call.ask("Can you tow my car?").startswith("Our truck tows")
    assert call.ask(ODD) == "No idea. Is there anything else?"
    call.ask("No, thanks.")
    assert call.outcome == "agent_hung_up"


def test_an_emergency_never_waits_for_the_model():
    assert generating("Calm down.").ask("My car is on fire!").startswith("If anyone is in danger")


def test_the_model_has_the_prompt_the_facts_and_the_time():
    call = generating("Fine.", prompt="You work at a garage.")
    call.ask(ODD)
    for part in (
        "You work at a garage.",
        "phone call",
        "two-year warranty",
        "$45",
        "Tuesday 2027-03-02",
        "+13125550143",
    ):
        assert part in instructions(call)
    call = generating("Fine.", call_context="false")
    call.ask(ODD)
    assert "2027" not in instructions(call)


def test_a_promise_without_a_tool_is_not_spoken():
    call = generating("I'll transfer you to parts right away.")
    assert call.ask(ODD) == CANNOT
    assert call.tool_calls == []


def test_a_tool_call_written_as_text_counts_as_one():
    assert generating('{"name": "take_message", "arguments": {}}').ask(ODD) == "Who is calling?"


def test_a_tool_that_does_not_exist_is_not_claimed():
    assert generating(("launch", {})).ask(ODD) == CANNOT


def test_the_models_transfer_and_hang_up_wait_for_the_caller():
    call = generating("I'll put you through.", ("parts", {}))
    assert call.ask(ODD) == "Did you mean: Put me through to parts."
    assert call.tool_calls == []
    call.ask("Yes.")
    assert call.outcome == "transferred"
    call = generating(("end_call", {}))
    assert call.ask(ODD) == "Is there anything else?"
    assert call.outcome is None


def test_arguments_that_the_model_invents_are_dropped():
    call = generating(("take_message", {"name": "Pat Lee", "phone": "+13125550000"}))
    assert call.ask("Tell the boss that Pat Lee rang.") == "What is your number?"


def test_a_model_that_fails_leaves_the_honest_reply():
    assert generating().ask(ODD) == "Sorry, I don't know that. Would you like to leave a message?"


def test_the_model_remembers_only_what_was_played():
    call = generating("That was a close game. " + "It went on and on for hours. " * 3)
    call.settle().talk(ODD).until_reply().wait(2).talk("Stop, and tell me the score.").settle()
    assert dialogue(call)[1:] == [
        ("user", ODD),
        ("assistant", "That was a close game."),
        ("user", "Stop, and tell me the score."),
    ]


def test_a_caller_who_goes_on_before_the_first_word_makes_one_turn():
    call = generating("No idea.").settle().talk(ODD).wait(0.2).talk("I mean the football.").settle()
    assert dialogue(call)[1:] == [("user", f"{ODD} I mean the football.")]
    assert call.replies[1:] == ["No idea."]


@pytest.mark.parametrize(
    ("memory", "kept"),
    [({"messages": "4"}, 4), ({"tokens": "50"}, 9), ({"mode": "full", "messages": "4"}, 16)],
)
def test_memory_limits(memory, kept):
    call = generating("No idea.", memory=memory)
    for _ in range(8):
        call.ask(ODD)
    assert len(dialogue(call)) == kept


def test_a_summary_stands_in_for_older_turns():
    call = generating("No idea.", memory={"mode": "summary", "messages": "4", "instructions": "Be short."})
    for _ in range(8):
        call.ask(ODD)
    assert call.all(e.Summarise)[0].brief.messages[0] == ("system", "Be short.")
    assert "They spoke of cars." in instructions(call)
    assert len(dialogue(call)) <= 6


def test_a_skill_is_hidden_until_it_matches_and_then_stays():
    skill = Skill("jump-start", "Talk a caller through jump starting a dead battery.", "Red clamp first.")
    call = generating("Fine.", library={"skills": {skill.name: skill}}, memory={"messages": "2"})
    call.ask(ODD)
    assert skill.description in instructions(call)
    assert skill.text not in instructions(call)
    for words in ("My battery is dead, how do I jump start it?", ODD, ODD):
        call.ask(words)
        assert skill.text in instructions(call)


def test_much_knowledge_is_looked_up_by_the_model():
    passages = [Passage(f"Shelf {n} holds boxes of spare bolts.", "") for n in range(80)]
    passages.append(Passage("The owner's cat is called Biscuit.", ""))

    def writer(brief):
        return (
            ["It is Biscuit."]
            if "Biscuit" in brief.messages[-1][1]
            else [("knowledge", {"query": "the cat's name"})]
        )

    call = Timeline(writer=writer, replies="generated", router="off", library={"passages": passages})
    assert call.ask(ODD) == "It is Biscuit."
    assert "Shelf 7" not in instructions(call)


def read_ahead(call):
    return [
        prime.brief.messages[-1][1] for prime in call.all(e.Prime) if prime.brief.messages[-1][0] == "user"
    ]


def test_the_model_reads_along_and_is_then_asked_with_the_same_start():
    call = generating("Nobody knows.")
    call.ask(f"Please could you tell me: {ODD}")
    *earlier, request = [*read_ahead(call), dialogue(call)[-1][1]]
    assert request == f"Please could you tell me: {ODD}"
    assert len(earlier[-1].split()) >= len(request.split()) - 3
    assert all(request.startswith(each) for each in earlier)


def test_what_the_model_has_read_keeps_its_punctuation_but_not_a_word_that_was_misheard():
    call = generating("Nobody knows.").settle().talk("Hi. Who one the game last", seconds=2)
    call.reword({"Hi.": "Hi,", "Who": "who", "one": "won"}).talk("night?").settle()
    assert dialogue(call)[-1][1] == "Hi. Who won the game last night?"
    assert call.all(e.Heard)[-1].text == "Hi, who won the game last night?"


def test_with_the_router_on_the_cores_are_left_free_for_a_routine_reply():
    call = generating("Nobody knows.", router="on")
    call.ask(ODD)
    assert not call.all(e.Glance)


def test_a_goodbye_after_the_models_reply_is_not_taken_for_a_misheard_greeting():
    call = generating("Nobody knows.")
    call.ask(ODD)
    assert call.talk("No, thank you. That was all.").until_reply().gap < 0.2
