"""The cache's bookkeeping, against a pool of cells that behaves as llama.cpp's does."""

from hypothesis import given
from hypothesis import strategies as st

from appliance.engines.llm.cache import Cache

SLOTS, CAPACITY = 3, 12


class Cell:
    def __init__(self, token):
        self.token = token


class Pool:
    def __init__(self, slots, capacity):
        self.sequences, self.capacity = [[] for _ in range(slots)], capacity

    def truncate(self, sequence, length):
        del self.sequences[sequence][length:]

    def share(self, source, target, length):
        self.sequences[target][:length] = self.sequences[source][:length]

    def evaluate(self, slot, tokens, part):
        self.sequences[slot.number] += map(Cell, tokens)
        part += tokens
        assert [cell.token for cell in self.sequences[slot.number]] == slot.tokens + slot.tail
        assert len(set().union(*self.sequences)) <= self.capacity


goals = st.lists(st.integers(0, 1), max_size=CAPACITY - 3)
actions = st.sampled_from(["take", "step", "step", "step", "drop"])


@given(st.lists(st.tuples(actions, st.integers(0, 5), goals), min_size=40))
def test_jobs_in_any_order_see_their_own_text_and_never_overfill_the_pool(actions):
    pool, busy = Pool(SLOTS, CAPACITY), []
    cache = Cache(pool, SLOTS, CAPACITY)
    for action, pick, goal in actions:
        if action == "take" or not busy:
            slot = cache.take(goal, 1 + pick % 3)
            assert slot or busy
            busy += [slot] if slot else []
            continue
        slot = busy[pick % len(busy)]
        if action == "step":
            if not slot.tail:
                pool.evaluate(slot, cache.catch_up(slot)[:3], slot.tokens)
                assert slot.tokens == slot.goal[: len(slot.tokens)]
            if slot.tokens == slot.goal:
                pool.evaluate(slot, [len(goal) % 2], slot.tail)
        if action == "drop" or len(slot.tail) == slot.longest_tail:
            cache.give_back(slot)
            busy.remove(slot)


@given(st.lists(goals, min_size=2))
def test_what_is_loaded_whole_shares_its_start_with_what_is_there(goals):
    pool = Pool(SLOTS, CAPACITY)
    cache = Cache(pool, SLOTS, CAPACITY)
    for goal in goals:
        slot = cache.take(goal, 0)

        def load(slot=slot):
            pool.sequences[slot.number] += map(Cell, slot.goal)
            return True

        assert cache.fill(slot, load)
        assert [cell.token for cell in pool.sequences[slot.number]] == slot.tokens == goal
        cache.give_back(slot)
        texts = [tuple(cell.token for cell in sequence) for sequence in pool.sequences]
        starts = {text[: end + 1] for text in texts for end in range(len(text))}
        assert len(set().union(*pool.sequences)) == len(starts)


def replier(slots, capacity):
    pool = Pool(slots, capacity)
    cache = Cache(pool, slots, capacity)

    def evaluated(goal, reply):
        slot = cache.take(goal, len(reply))
        remaining = cache.catch_up(slot)
        pool.evaluate(slot, remaining, slot.tokens)
        pool.evaluate(slot, reply, slot.tail)
        cache.give_back(slot)
        return remaining

    return evaluated


def test_a_long_prompt_outlasts_many_questions_under_another():
    evaluated = replier(4, 150)
    evaluated([1] * 100 + [7], [0])
    for question in range(10, 30):
        evaluated([2, 2, 2, question], [0])
    assert evaluated([1] * 100 + [8], [0]) == [8]


def test_calls_that_share_a_prompt_each_keep_their_history():
    evaluated = replier(6, 200)
    evaluated([1] * 50, [0])
    histories = {call: [1] * 50 for call in (10, 20, 30)}
    for turn in range(8):
        for call, history in histories.items():
            assert evaluated([*history, call, turn], [5, 6]) == [call, turn]
            history += [call, turn, 5, 6]
