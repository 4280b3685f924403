"""A call in which nothing goes wrong is the one that stock Rasa would have had, and a misheard
call that stock Rasa gets right never ends wrongly."""

import random

import pytest

from benchmarks.paired_calls import paired_calls
from sayagain.testing.misheard import Conditions
from tests.bot.calls import Call

# Each group sounds alike, so its other members are what a recogniser would list as rivals.
CITIES = [["Austin", "Boston"], ["Oakland", "Portland"], ["Dallas"], ["New York"]]
PLACES = [["Austin", "Boston"], ["Oakland", "Auckland"], ["Newark", "New York"], ["Museum"]]
PLACES += [["Riverside Station", "Riverside Interchange"], ["Harbor", "Hospital"]]
NAMES = [["Austin", "Boston", "Justin"], ["May", "Mae"], ["Nora Dallas"], ["Noah", "Nora"]]
DATES = [["May", "Mae"], ["the second", "two"], ["November two"], ["no preference"], ["now"]]
NUMBERS = [["two", "2"], ["fifteen", "fifty"], ["one", "zero"], ["four", "five"]]
TIMES = [["seven p m", "eleven p m"], ["seven a m", "seven p m"], ["noon"]]


def answer(rng, groups, favourite, frames=("{}",)):
    """The right words first. Half the time they are akin to the call's earlier answers."""
    group = groups[favourite % len(groups)] if rng.random() < 0.5 else rng.choice(groups)
    rivals = rng.sample(group, rng.randint(1, len(group)))
    frame = rng.choice(frames)
    return " | ".join(frame.format(rival) for rival in rivals)


def hotel_call(rng):
    favourite = rng.randrange(2)
    lines = ["next tip"] * rng.choice([0, 0, 3]) + ["I need a room"]
    lines += [answer(rng, CITIES, favourite, ("{}", "in {}"))]
    lines += [answer(rng, groups, favourite) for groups in (NAMES, DATES, NUMBERS, NUMBERS)]
    lines += ["yes", "my account", answer(rng, NAMES, favourite), "yes"]
    return [*lines, answer(rng, NUMBERS, favourite)]


def bus_call(rng):
    favourite = rng.randrange(len(PLACES))
    lines = ["what is the fare"] * rng.choice([0, 1]) + ["I need a bus"]
    lines += [answer(rng, PLACES, favourite, ("{}", frame)) for frame in ("from {}", "to {}")]
    return [*lines, answer(rng, TIMES, favourite), "yes", "yes"]


async def assert_same_call(bot, stock, lines):
    ours, theirs = Call(bot), Call(stock)
    for line in lines:
        reply, expected = await ours.say(line), await theirs.say(line)
        if "instead of" in reply.text:
            reply = await ours.say("no")  # A truly ambiguous turn may be questioned, once.
        slots = {name: value for name, value in reply.slots.items() if "repetition" not in name}
        assert (reply.texts, slots) == (expected.texts, expected.slots), lines
    assert len(ours.replies) <= len(lines) + 1, lines


@pytest.mark.parametrize("seed", range(12))
async def test_hotel(hotel, stock_hotel, seed):
    await assert_same_call(hotel, stock_hotel, hotel_call(random.Random(seed)))


@pytest.mark.parametrize("seed", range(18))
async def test_bus(bus, stock_bus, seed):
    await assert_same_call(bus, stock_bus, bus_call(random.Random(seed)))


@pytest.mark.parametrize("name", ["bus", "bank", "transfer"])
def test_misheard_calls(name):
    pairs = paired_calls(Conditions(calls=15), name)
    assert sum(pair.stock.result == "right" for pair in pairs) >= 5
    assert [str(pair) for pair in pairs if pair.effect == "wrong"] == []
