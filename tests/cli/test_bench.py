import asyncio

import pytest

from appliance.cli.bench import LOADS, most_that, report
from appliance.cli.bench.callers import Turn, Visit
from tests.support import deskbell, json_lines


def visit(*gaps, late_packets=0):
    return Visit([Turn(gap, "router", {}) for gap in gaps], 2000, late_packets)


def test_two_callers_are_answered_and_the_boxs_own_data_is_left_alone(data):
    [load] = json_lines("bench", "--calls", "2", "--data", data)
    assert (load["calls"], load["turns"]) == (2, 8)
    assert load["median_ms"] > 0
    assert not any(data.glob("*"))


@pytest.mark.parametrize("count", ["0", "31"])
def test_more_calls_than_a_box_can_take_are_refused(data, count):
    result = deskbell("bench", "--calls", count, "--data", data)
    assert (result.returncode, result.stderr) == (2, "--calls takes numbers from 1 to 30.\n")


@pytest.mark.parametrize(
    ("timings", "parts"),
    [
        ({"gap_ms": 400, "stt_ms": 100, "route_ms": 20}, [100, 100, 20, 0, 0, 280]),
        ({"gap_ms": 200, "stt_ms": 250, "route_ms": 20, "tts_ms": 5}, [300, 175, 20, 0, 5, 0]),
        ({"gap_ms": 600, "model_ms": 700}, [0, 0, 0, 500, 0, 0]),
    ],
)
def test_the_parts_add_up_to_the_gap(timings, parts):
    turns = [Turn(500, "router", timings), Turn(None, "", {}), Turn(-300, "router", timings)]
    assert report.by_rung([Visit(turns, 0, 0)]) == [report.Gap("router", 1, 500, *parts)]


@pytest.mark.parametrize(
    ("call", "missed", "holds"),
    [
        (visit(300, 1500), 0, True),
        (visit(300, 1501), 0, False),
        (visit(300, None), 1, False),
        (visit(300, -200), 1, False),
        (visit(None), 1, False),
        (visit(300, 300, late_packets=2), 0, False),
    ],
)
def test_a_load_is_held_if_every_turn_is_answered_in_time_and_the_sound_is_whole(call, missed, holds):
    load = report.under_load([call])
    assert (load.missed, load.holds) == (missed, holds)


@pytest.mark.parametrize("most", [0, *LOADS])
def test_four_tries_find_the_most_calls(most):
    tried = []

    async def holds(count):
        tried.append(count)
        return count <= most

    assert asyncio.run(most_that(holds)) == most
    assert len(tried) <= 4
