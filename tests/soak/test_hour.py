"""What `scripts/soak hour` asks and how it judges, without the hour."""

from random import Random

import pytest

from tests.conversation.front_desk import FrontDesk
from tests.soak.hour import Window, drifts, timetable, unserved
from tests.soak.plots import PLOTS, Visit


@pytest.mark.parametrize("plot", PLOTS, ids=lambda plot: plot.kind)
def test_the_clinic_says_what_each_caller_waits_for(plot):
    front = FrontDesk()
    for words, wanted in plot.turns:
        reply = front.say(words)
        assert wanted in reply or front.runs  # what a tool says is no part of the ladder's reply


def test_a_window_has_every_plot_equally_often():
    plots = [plot for _, plot in timetable(600, Random(1))]
    assert {plots.count(plot) for plot in PLOTS} == {5}


def test_replies_that_slow_and_turns_that_go_unanswered_are_noticed():
    def window(usual, slowest):
        return Window([Visit(PLOTS[0], "", [usual] * 90 + [slowest] * 10)], None)

    assert not list(drifts([window(0.6, 2), window(0.65, 2.3)]))
    assert len(list(drifts([window(0.6, 2), window(0.8, 2)]))) == 1
    assert len(list(drifts([window(0.6, 2), window(0.6, 3)]))) == 1
    served, misheard = Visit(PLOTS[0], "1", is_served=True), Visit(PLOTS[0], "2")
    assert not list(unserved([served, misheard]))
    assert list(unserved([misheard]))
    assert list(unserved([served, Visit(PLOTS[0], "3", fault="had no reply")]))
