from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.language.pack import load_language
from appliance.language.phrasing import in_parts, lead_in
from appliance.language.spoken import Pronouncer

ENGLISH = load_language("en")
pronounce = Pronouncer(ENGLISH, "US", {}, date(2027, 1, 4))


def parts(sentence, *ready):
    return in_parts(sentence, pronounce, ready.__contains__)


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("That is", "That is,"),
        ("Putting you through to", "Putting you through,"),
        ("We are open now, until", "We are open now,"),
        ("Did you mean:", "Did you mean:"),
        ("That's a", None),
        ("On", None),
        ("", None),
    ],
)
def test_a_lead_in_ends_where_a_person_might_pause(opening, expected):
    assert lead_in(opening, ENGLISH) == expected


def test_a_read_back_begins_with_what_is_ready():
    read_back = "That is Pat Lee, on +13125550199."
    assert parts(read_back, "That is,") == ["That is", "Pat Lee,", "on +13125550199."]
    assert parts(read_back) == ["That is Pat Lee,", "on +13125550199."]
    assert parts(read_back, "That is,", read_back) == [read_back]


def test_a_short_sentence_stays_whole():
    assert parts("That is Pat Lee.", "That is,") == ["That is Pat Lee."]


def test_a_day_stays_with_its_year():
    assert parts("It is due on March 2, 2027, in the morning.")[0] == "It is due on March 2, 2027,"


def test_no_cut_changes_how_something_is_read():
    assert parts("Your appointment is at 3 pm with us.", "Your appointment is at 3,") == [
        "Your appointment is at 3 pm with us."
    ]


@given(
    st.lists(st.sampled_from(["Dr.", "Lee,", "on", "$", "5", "pm,", "(312)", "555-0199", "is:"]), min_size=1)
)
def test_the_parts_make_up_the_sentence(said):
    sentence = " ".join(said)
    assert " ".join(in_parts(sentence, pronounce, lambda text: len(text) % 3 == 0)) == sentence
