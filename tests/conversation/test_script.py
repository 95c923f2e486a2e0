"""What is synthesised before anyone calls."""

import pytest

from appliance.conversation.script import fixed_sentences
from tests.conversation.timeline import Timeline


@pytest.mark.parametrize(
    ("closed", "lead_in"),
    [
        ("The shop is shut on {{ call.date }}.", "The shop is shut on,"),
        ("A visit costs ${{ call.time }}.", "A visit costs,"),
        ("Today is {{ call.date }} {# was {{ call.time }} #} and we are shut.", "Today is,"),
        (
            "{% if vars.fee is defined %}Hi. A visit costs {{ vars.fee * 2 }} on {{ call.date }}.{% endif %}",
            "A visit costs,",
        ),
    ],
)
def test_the_words_before_anything_that_varies_are_made_ahead(closed, lead_in):
    assert lead_in in fixed_sentences(Timeline(closed=closed).conversation._desk)
