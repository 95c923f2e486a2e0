from hypothesis import given
from hypothesis import strategies as st

from appliance.daemon.alerts.cases import CALM_S, Cases, Now
from appliance.store.vitals import Reading

YEAR = 365 * 86_400
START = 1_800_000_000


class Owner:
    """Lives through spells of a trunk's life, in looks of 10 s, and notes what they are told."""

    def __init__(self):
        self.cases, self.now = Cases(), Now(START, 0)
        self.told, self.is_reachable = [], True

    def lives(self, spell, seconds):
        readings = [] if spell == "removed" else [Reading("trunk", "pbx", "no answer" * (spell == "down"))]
        for _ in range(0, seconds, 10):
            self.now = Now(self.now.wall + 10, self.now.steady + 10)
            self.cases.note(readings, ["trunk"] if spell == "unseen" else [], self.now, 10, 120)
            for case in self.cases.owed_to("owner") if self.is_reachable else ():
                assert (case.state == "trouble") == (spell == "down")
                case.told["owner"], self.last = case.state, case
                self.told.append(case.state)
            self.cases.close_those_told(["owner"])
        return self

    def restarts(self):
        self.cases, self.now = Cases(self.cases.saved()), Now(self.now.wall, 0)
        return self

    def sets_the_clock(self, by):
        self.now = self.now._replace(wall=self.now.wall + by)
        return self


def test_a_blip_is_no_alert_and_is_never_written_down():
    owner = Owner()
    for _ in range(20):
        owner.lives("down", 110).lives("up", 400)
        assert owner.cases.saved() == b"{}"
    assert owner.told == []


def test_a_lasting_trouble_is_told_once_and_so_is_its_end():
    owner = Owner().lives("down", 86_400)
    assert owner.told == ["trouble"]
    owner.lives("up", 2 * 86_400)
    assert owner.told == ["trouble", "mended"]
    assert (owner.last.since.wall, owner.last.until.wall) == (START + 10, START + 86_410)
    assert owner.cases.saved() == b"{}"


def test_a_line_that_keeps_dropping_is_one_trouble():
    owner = Owner()
    for _ in range(200):
        owner.lives("down", 30).lives("up", 60)
    assert owner.told == ["trouble"]


def test_slow_flapping_soon_becomes_one_trouble_too():
    owner = Owner()
    for _ in range(100):
        owner.lives("down", 180).lives("up", 600)
    assert owner.told == ["trouble", "mended", "trouble"]


def test_restarts_repeat_nothing_and_a_slow_start_is_no_mending():
    owner = Owner().lives("down", 200)
    for _ in range(3):
        owner.restarts().lives("unseen", 900).lives("down", 200)
    assert owner.told == ["trouble"]
    owner.restarts().lives("up", 400).restarts().lives("up", 400)
    assert owner.told == ["trouble", "mended"]


def test_one_who_could_not_be_reached_hears_only_how_it_ended():
    owner = Owner()
    owner.is_reachable = False
    owner.lives("down", 3600).restarts().is_reachable = True
    assert owner.lives("up", 400).told == ["mended"]
    assert (owner.last.since.wall, owner.last.until.wall) == (START + 10, START + 3610)


def test_a_recipient_who_is_added_later_hears_of_no_old_trouble():
    owner = Owner().lives("down", 200)
    assert [case.state for case in owner.cases.owed_to("new")] == ["trouble"]
    assert not list(owner.lives("up", 400).cases.owed_to("new"))


def test_a_trunk_that_was_removed_is_not_said_to_be_back():
    assert Owner().lives("down", 200).lives("removed", 400).last.is_removed


def test_setting_the_clock_decides_nothing_and_corrects_the_times():
    owner = Owner().sets_the_clock(-50 * YEAR).lives("down", 60).sets_the_clock(50 * YEAR).lives("down", 50)
    assert owner.told == []
    owner.lives("down", 50).lives("up", 50).sets_the_clock(YEAR).lives("up", 50)
    assert (owner.told, owner.last.since.wall) == (["trouble"], START + YEAR + 10)


@given(st.lists(st.tuples(st.sampled_from(["up", "down", "unseen", "restart", "cut"]), st.integers(1, 700))))
def test_the_owner_never_hears_of_a_trouble_twice_running_and_always_of_its_end(life):
    owner = Owner()
    for event, seconds in life[:12]:
        if event == "restart":
            owner.restarts()
        elif event == "cut":
            owner.is_reachable = not owner.is_reachable
        else:
            owner.lives(event, seconds)
    owner.is_reachable = True
    owner.lives("up", 17 * CALM_S)
    assert "trouble trouble" not in " ".join(owner.told)
    assert owner.told[-1:] in ([], ["mended"])
