"""Who speaks when. The seconds here are on a virtual clock."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.conversation import events as e
from tests.conversation.timeline import WORD_S, Timeline

OIL = "How much is an oil change?"


@pytest.fixture
def call():
    return Timeline().settle()


def mid_answer(**changes):
    return Timeline(**changes).settle().talk(OIL).until_reply().wait(1.6)


@pytest.mark.parametrize(
    ("words", "pause"),
    [
        (OIL, 0.12),
        ("Hi, my name is Pat Lee. I need new tires.", 0.12),
        ("Do you know how much an oil change is?", 0.12),
        ("I have a flat tire.", 0.4),
        ("I have a flat tire", 1.0),
        ("Hi, my name is Pat.", 2.5),
        ("I would like to", 2.5),
        ("I was wondering, um", 2.5),
        ("What is the capital of Peru?", 1.0),
    ],
)
def test_the_words_decide_how_long_a_pause_ends_the_turn(call, words, pause):
    assert call.talk(words).until_reply().gap == pytest.approx(pause, abs=0.03)


def test_transcription_starts_in_the_first_instant_of_a_pause(call):
    call.talk(OIL).wait(0.02)
    assert call.all(e.Transcribe)


def test_transcription_starts_as_the_voice_fades_and_is_not_done_again(call):
    call.stt_s = 0.2
    call.talk(OIL).fade(0.08).until_reply()
    assert len(call.all(e.Transcribe)) == 1
    assert call.gap == pytest.approx(0.22, abs=0.03)


def test_a_fading_voice_does_not_shorten_the_pause(call):
    assert call.talk(OIL).fade(0.1).until_reply().gap == pytest.approx(0.1 + 0.12, abs=0.03)


@pytest.mark.parametrize("lull", [Timeline.fade, Timeline.wait])
def test_a_transcription_is_withdrawn_when_the_caller_goes_on(call, lull):
    lull(call.talk("Could you tell me how much"), 0.06).talk("an oil change is?").settle()
    first, _ = call.all(e.Transcribe)
    assert call.all(e.Withdraw) == [e.Withdraw(first.span)]
    assert [heard.text for heard in call.all(e.Heard)] == ["Could you tell me how much an oil change is?"]


def test_words_that_came_back_during_a_fade_do_not_stand_for_what_follows(call):
    call.stt_s = 0.04
    call.talk("Could you tell me how much").fade(0.1).talk("an oil change is?").settle()
    assert [heard.text for heard in call.all(e.Heard)] == ["Could you tell me how much an oil change is?"]


def test_soft_last_words_are_not_taken_for_a_fade(call):
    call.talk("Could you tell me if you are open").talk("on Sunday?", is_fading=True).settle()
    assert call.all(e.Heard)[-1].text == "Could you tell me if you are open on Sunday?"


def test_the_transcription_of_a_closed_stretch_is_not_withdrawn(call):
    call.stt_s = 1
    call.talk("I was wondering about", seconds=4).wait(0.4).talk(OIL).settle()
    assert not call.all(e.Withdraw)


@pytest.mark.parametrize(("pick", "hearings"), [(0, 1), (None, 2)])
def test_a_turn_is_heard_again_only_if_the_model_cannot_place_it(pick, hearings):
    call = Timeline(model=lambda question: pick, router="off").settle().talk(OIL).until_reply()
    assert call.all(e.Consult)
    assert len(call.all(e.Transcribe)) == hearings


def test_the_reply_is_prepared_before_the_turn_ends_and_dropped_if_the_caller_goes_on(call):
    call.talk("Hi, my name is Pat Lee.").wait(2.2)
    assert call.all(e.Prepare)
    call.talk("My car broke down.").settle()
    assert call.all(e.Abandon)
    assert [heard.text for heard in call.all(e.Heard)] == ["Hi, my name is Pat Lee. My car broke down."]
    assert call.replies[1:] == ["Our truck tows anywhere in the county. Is there anything else?"]


def test_a_long_turn_is_not_transcribed_again_at_each_pause(call):
    for _ in range(15):
        call.talk("and then I drove over to the").wait(0.5)
    assert max(t.span.end - t.span.start for t in call.all(e.Transcribe)) < 6


def test_speech_without_a_pause_is_cut_into_stretches(call):
    call.talk("blah", seconds=50).wait(0.1)
    assert max(t.span.end - t.span.start for t in call.all(e.Transcribe)) <= 20.1


def test_the_groups_of_a_phone_number_are_joined(call):
    call.ask("I'm Pat Lee, can I leave a message?")
    call.talk("three one two").wait(1.5).talk("five five five").wait(1.5).talk(
        "oh one nine nine"
    ).until_reply()
    assert call.gap == pytest.approx(0.12, abs=0.03)
    assert call.conversation.state.form.args["phone"] == "+13125550199"


@pytest.mark.parametrize("words", ["I have a flat tire.", "Do you sell tires"])
def test_a_reply_that_came_too_early_is_taken_back(call, words):
    call.talk(words).until_reply().wait(0.3)
    resumed = call.now
    call.talk("Can you tow my car?").settle()
    assert call.time_of_last(e.StopSpeaking) - resumed < 0.2
    assert call.replies[-1].startswith("We fit and mend tires the same day. Our truck tows")


def test_a_sentence_stops_the_agent_before_it_is_over():
    call = mid_answer()
    began = call.now
    call.talk("Can you tow my car?").settle()
    assert call.time_of_last(e.StopSpeaking) - began == pytest.approx(0.56, abs=0.03)
    assert call.all(e.Heard)[-1].text == "Can you tow my car?"


@pytest.mark.parametrize(("listening", "after"), [({}, 0.76), ({"interrupt_after": "1.5"}, 1.46)])
def test_too_few_words_stop_the_agent_by_their_length(listening, after):
    call = mid_answer(listening={"interrupt_words": "9", **listening})
    began = call.now
    call.talk("Can you tow my car, please?").settle()
    assert call.time_of_last(e.StopSpeaking) - began == pytest.approx(after, abs=0.03)


def test_a_busy_recogniser_does_not_hold_up_an_interruption():
    call = mid_answer()
    began, call.stt_s = call.now, 2
    call.talk("Can you tow my car?").settle()
    assert call.time_of_last(e.StopSpeaking) - began == pytest.approx(0.76, abs=0.03)


def test_one_listening_noise_after_another_does_not_add_up():
    call = mid_answer().talk("Okay.").wait(0.5).talk("Yeah.").wait(0.5).talk("Right.").settle()
    assert not call.all(e.StopSpeaking)


@pytest.mark.parametrize("word", ["Stop.", "Wait!"])
def test_a_stop_word_stops_the_agent(word):
    assert mid_answer().talk(word).wait(0.2).all(e.StopSpeaking)


@pytest.mark.parametrize("sound", ["Mm-hmm.", "Okay.", "I see.", ""])
def test_a_listening_noise_neither_stops_the_agent_nor_gets_a_reply(sound):
    call = mid_answer().talk(sound, seconds=0.4).settle()
    assert not call.all(e.StopSpeaking)
    assert len(call.replies) == 2


def test_a_grunt_that_is_written_as_two_words_does_not_stop_the_agent():
    assert not mid_answer().talk("Come on.", seconds=0.55).settle().all(e.StopSpeaking)
    assert mid_answer().talk("How much?", seconds=0.55).settle().all(e.StopSpeaking)


def test_okay_at_the_start_of_a_sentence_counts_towards_its_length():
    call = mid_answer(listening={"interrupt_words": "9"})
    began = call.now
    call.talk("Okay,").wait(0.2).talk("can you tow my car?").settle()
    assert call.time_of_last(e.StopSpeaking) - began == pytest.approx(0.76, abs=0.03)


@pytest.mark.parametrize("words", ["Wait.", "Hang on a second."])
def test_wait_just_as_the_reply_begins_does_not_start_it_again(call, words):
    call.talk(OIL).until_reply().wait(0.3).talk(words).settle()
    assert call.replies[-1] == "Of course. Take your time."


@pytest.mark.parametrize(("listening", "after"), [({}, 1.5), ({"resume_after": "0.5"}, 0.5)])
def test_the_agent_picks_up_after_an_interruption_without_words(listening, after):
    call = mid_answer(listening=listening).talk("", seconds=1).until_reply()
    assert call.all(e.StopSpeaking)
    assert call.gap == pytest.approx(after, abs=0.03)
    assert call.replies[-1].startswith("It takes half an hour. You can wait")


def test_without_barge_in_the_request_waits_for_the_agent():
    call = mid_answer(listening={"barge_in": "no"}).talk("Can you tow my car?").settle()
    assert not call.all(e.StopSpeaking)
    assert call.all(e.Say)[-1].answer == "towing"


def test_no_in_the_middle_of_an_answer_is_not_a_goodbye():
    call = mid_answer().talk("No.").settle()
    assert call.all(e.StopSpeaking)
    assert call.outcome is None


def test_okay_over_the_read_back_is_not_the_yes(call):
    call.ask("This is Pat Lee on 312 555 0199, can I leave a message?")
    call.talk("My car is ready.").until_reply().wait(1.2).talk("Okay.").settle().wait(3)
    assert call.tool_calls == []


def read_back(call):
    """Returns the seconds until the question will have been asked."""
    call.ask("This is Pat Lee on 312 555 0199, can I leave a message?")
    return WORD_S * len(call.talk("My car is ready.").until_reply().replies[-1].split())


@pytest.mark.parametrize(
    ("word", "early", "counts"),
    [("Okay.", 0.1, True), ("Okay.", 0.3, False), ("Yes.", 0.5, True), ("Yes.", 1.2, False)],
)
def test_an_answer_may_begin_just_before_the_question_ends(call, word, early, counts):
    call.wait(read_back(call) - early).talk(word, seconds=0.4).wait(3)
    assert bool(call.tool_calls) == counts


def test_a_yes_that_came_too_soon_is_asked_for_again_once(call):
    call.wait(read_back(call) - 1.5).talk("Yes.").wait(20)
    assert call.replies[-2].endswith(call.replies[-1])
    assert call.replies[-1] == "Is that right?"
    call.ask("Yes.")
    assert [tool for tool, _ in call.tool_calls] == ["take_message"]


def test_a_caller_who_has_paused_for_long_gets_longer(call):
    call.talk("Hi, my name is Pat Lee.").wait(0.9).talk("I have a flat tire.").until_reply()
    assert call.gap == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize(
    ("listening", "finished", "words", "pause"),
    [
        ({"second_check": "true"}, 0.02, "I have a flat tire.", 1.0),
        ({"second_check": "true"}, 0.3, "I have a flat tire.", 0.4),
        ({"second_check": "true", "end_confidence": "0.5"}, 0.3, "I have a flat tire.", 1.0),
        ({"second_check": "true"}, 0.02, OIL, 0.12),
        ({"second_check": "false"}, 0.02, "I have a flat tire.", 0.4),
    ],
)
def test_intonation_settles_only_what_the_words_leave_open(listening, finished, words, pause):
    call = Timeline(listening=listening).settle()
    call.sounds_finished = finished
    assert call.talk(words).until_reply().gap == pytest.approx(pause, abs=0.03)


def test_a_misheard_first_group_of_a_number_is_not_cut_off(call):
    call.ask("I'm Pat Lee, can I leave a message?")
    before = len(call.replies)
    assert len(call.talk("Tree, Juan, tu").wait(1.5).talk("five five five").replies) == before


def test_a_voice_that_turns_out_to_be_anothers_neither_stops_the_agent_nor_is_answered():
    call = mid_answer()
    for _ in ("over the agent", "in the silence"):
        call.talk("Can you tow", whose="doubtful").talk("my car?", whose="other").settle().wait(3)
    assert not call.all(e.StopSpeaking)
    assert len(call.replies) == 2


@pytest.mark.parametrize(
    ("words", "is_answered"),
    [("No.", True), ("Towing, please.", True), ("Hello?", True), ("Thank you.", False), ("The salt.", False)],
)
def test_a_few_faint_words_are_answered_only_if_they_fit(call, words, is_answered):
    call.ask(OIL)
    call.talk(words, whose="doubtful").wait(3)
    assert (len(call.replies) == 3) == is_answered
    assert bool(call.all(e.MeetVoice)) == (words == "Hello?")


@pytest.mark.parametrize("words", ["Hello? Is anybody there?", "Sorry, can you hear me?"])
def test_another_voice_that_hails_the_agent_becomes_the_callers(call, words):
    call.talk(words, whose="other").wait(3)
    assert call.all(e.Heard)[-1].text == words
    assert call.all(e.MeetVoice)


def test_another_voice_that_says_it_is_there_is_not_hung_up_on(call):
    call.until_reply().settle().talk("Yes, it's Pat's sister now.", whose="other").wait(47)
    assert call.all(e.MeetVoice)
    assert call.outcome is None


def test_another_voice_may_answer_the_agents_question(call):
    call.ask("I'm Pat Lee, can I leave a message?")
    call.talk("Pass me the salt, will you?", whose="other").wait(3)
    call.talk("three one two", whose="other").wait(1).talk("555 0199", whose="other").until_reply()
    assert call.conversation.state.form.args["phone"] == "+13125550199"
    assert "salt" not in " ".join(heard.text for heard in call.all(e.Heard))


def test_the_caller_takes_over_from_another_voice(call):
    call.talk("And now the weather for the", seconds=3, whose="other").wait(0.3).talk(OIL).until_reply()
    assert call.all(e.Heard)[-1].text == OIL


def test_words_that_the_detector_missed_are_found_before_the_agent_gives_up(call):
    call.talk("Hi, my name is Pat Lee.").talk(OIL, speech=0.2).until_reply()
    assert call.all(e.Say)[-1].answer == "oil_price"


def test_an_objection_just_after_the_yes_is_told_that_it_came_too_late(call):
    call.wait(read_back(call) + 0.2).talk("Yes.").settle()
    assert "don't know" not in call.ask("But the number is wrong.")


def test_a_clipped_stop_is_not_taken_for_a_click():
    assert mid_answer().talk("Stop.", seconds=0.16).settle().replies[-1] == "Of course. Take your time."


def test_a_faint_stop_still_stops_the_agent_but_a_faint_no_does_not():
    assert mid_answer().talk("Stop.", whose="doubtful").wait(0.2).all(e.StopSpeaking)
    assert not mid_answer().talk("No.", whose="doubtful").settle().all(e.StopSpeaking)


def test_hi_misheard_as_bye_does_not_end_the_call(call):
    call.talk("Bye.").wait(2).talk(OIL).until_reply()
    assert call.all(e.Say)[-1].answer == "oil_price"


def test_thats_all_misheard_still_ends_it(call):
    call.ask(OIL)
    assert call.talk("Um, no, that's fall.").settle().outcome == "agent_hung_up"


def test_a_clause_written_in_another_language_gets_no_answer(call):
    """FIELD 22."""
    call.ask("Estamos con el oil change.")
    assert call.all(e.Say)[-1].by == "unsure"


def test_a_short_no_is_heard_but_a_click_is_not(call):
    call.talk("Yeah.", seconds=0.1).settle()
    assert len(call.replies) == 1
    call.ask(OIL)
    assert call.talk("No.", seconds=0.16).settle().outcome == "agent_hung_up"


def test_the_agent_hangs_up_only_after_its_last_word(call):
    call.ask(OIL)
    call.talk("No, thank you.").until_reply()
    assert call.outcome is None
    assert call.wait(1.4).outcome is None
    assert call.wait(0.2).outcome == "agent_hung_up"


def test_a_goodbye_over_the_agents_own_changes_nothing(call):
    call.ask(OIL)
    call.talk("No, thank you.").until_reply().wait(0.2).talk("Thanks, have a good day.").settle()
    assert call.replies.count("Thank you for calling. Goodbye.") == 1
    assert call.outcome == "agent_hung_up"


def test_a_request_over_the_goodbye_keeps_the_line_open(call):
    call.ask(OIL)
    call.talk("No, thank you.").until_reply().wait(0.5).talk("Oh, do you sell tires?").settle()
    assert call.all(e.Say)[-1].answer == "tyres"
    assert call.outcome is None


def test_a_caller_who_is_turned_away_cannot_keep_the_line_open(call):
    call._do(call.conversation.turn_away("goodbye", "agent_hung_up"))
    call.wait(0.5).talk("Oh, do you sell tires?").settle()
    assert (call.replies[-1], call.outcome) == ("Thank you for calling. Goodbye.", "agent_hung_up")


def test_silence_gets_a_question_and_then_a_goodbye_even_with_mumbling(call):
    call.wait(30).talk("", seconds=1).wait(15)
    assert call.replies[-1] == "Are you still there?"
    assert call.wait(52).outcome == "inactivity"


def test_the_call_limit_ends_a_caller_who_never_stops():
    assert Timeline(timeouts={"call": "20"}).talk("blah", seconds=30).outcome == "timed_out"


def drop_line(call, last_words=""):
    return call.conversation.close(dict.fromkeys(call.conversation.line_dropped(call.now), last_words))


def test_half_a_message_is_kept_when_the_line_drops(call):
    call.ask("This is Pat Lee on 312 555 0199, can I leave a message?")
    heard, kept = drop_line(call.talk("Tell Sam that the keys"), "Tell Sam that the keys")
    assert heard.text == kept.call.args["note"] == "Tell Sam that the keys"


@pytest.mark.parametrize(
    ("last_lines", "is_kept"),
    [
        (["Goodbye.", "Goodbye."], True),
        (["Put me through to parts."], True),
        (["Never mind."], False),
        (["Yes."], False),
    ],
)
def test_a_message_is_dropped_only_if_it_was_sent_or_called_off(call, last_lines, is_kept):
    for line in ("This is Pat Lee on 312 555 0199, can I leave a message?", "Call me.", *last_lines):
        assert call.outcome is None
        call.ask(line)
    assert [kept.call.args["note"] for kept in drop_line(call)] == ["Call me."] * is_kept


SAYINGS = [
    OIL,
    "",
    "yes",
    "no",
    "okay",
    "stop",
    "Pat Lee",
    "312 555 0199",
    "Can I leave a message?",
    "goodbye",
]
SAYINGS += ["Put me through to parts", "never mind", "what", "my car has a problem", "I would like to"]
VOICES = st.sampled_from(["caller", "caller", "caller", "doubtful", "other"])


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(SAYINGS), st.floats(0.04, 2.5), VOICES, st.floats(0, 4)), max_size=10),
    st.booleans(),
)
def test_whatever_the_caller_does_the_call_ends_once_and_in_silence(script, tools_succeed):
    call = Timeline(timeouts={"inactivity": "6"})
    call.tools_succeed = tools_succeed
    for words, seconds, whose, pause in script:
        call.talk(words, seconds, whose).wait(pause)
    call.wait(40)
    assert len(call.all(e.HangUp)) == 1
    assert isinstance(call.log[-1][1], e.HangUp)
    for tool, args in call.tool_calls:
        assert tool != "take_message" or args.keys() == {"name", "phone", "note"}


STORY = (
    "I was in town last week to see my sister. She has just moved into a new house, and we spent most of the"
    " day carrying boxes up the stairs."
)


@pytest.mark.parametrize(
    ("turn", "answers"),
    [(f"{STORY} {OIL}", ["oil change"]), (f"{STORY} Can you tow my car? {OIL}", ["tows", "oil change"])],
)
def test_a_long_story_gets_the_answers_that_it_ends_by_asking_for(call, turn, answers):
    reply = call.ask(turn)
    assert [answer for answer in ("tows", "oil change") if answer in reply] == answers
