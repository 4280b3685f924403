"""What the simulated caller says. Bots are real Rasa, and repair moves are given as events."""

from dataclasses import replace
from random import Random

import pytest

from sayagain.testing.call import ScriptedCall, play
from sayagain.testing.caller import SimulatedCaller
from sayagain.testing.files import read_scripts
from sayagain.testing.habits import Habits
from sayagain.testing.ledger import Ledger
from sayagain.testing.matching import same_value
from sayagain.testing.outcome import Outcome
from sayagain.testing.phrasebook import Phrasebook
from sayagain.testing.plan import Line, Plan, plan_of
from sayagain.testing.recognition import Confuser, NoisyLine, Saying
from sayagain.testing.script import ScriptedTurn
from sayagain.testing.target import Target
from tests.testing.runs import CONVERSATIONS, TILL

TRIPS = CONVERSATIONS / "trips.calls.yml"


class Steady(Random):
    """Always the plainest words and the first way, with no hesitation and no aside."""

    def random(self):
        return 0.5

    def choice(self, options):
        return options[0]


class SteadyHabits(Habits):
    def random(self, *key):
        return Steady()


STEADY = SteadyHabits("", {})


async def plans_in(file):
    bot = Target(stock=True).connect(file)
    plans = []
    for script in read_scripts(file):
        call = ScriptedCall(bot)
        plans.append(plan_of(script.steps, [await call.send(step) for step in script.steps]))
    return plans


async def converse(file, errors, stock=True, habits=STEADY):
    """What the file's first caller says, given what is heard in some turns, and what went wrong."""
    plans = await plans_in(file)
    caller = SimulatedCaller(plans[0], habits, plans)
    call, saying, said = ScriptedCall(Target(stock=stock).connect(file)), caller.open(), []
    while saying and len(said) < 9:
        heard = ScriptedTurn(heard=errors[len(said)]) if len(said) in errors else saying.step
        said.append(saying.step.heard)
        saying = caller.respond(await call.send(heard))
    return ", ".join(said[1:]), caller.ledger.faults if caller.finished else "unfinished"


@pytest.mark.parametrize(
    ("errors", "stock", "said"),
    [
        ({}, True, "Austin, the Airport, seven p m, yes"),
        ({1: "exhausting"}, True, "Austin, Austin, the Airport, seven p m, yes"),
        ({3: "eleven p m"}, True, "Austin, the Airport, seven p m, no, seven p m, yes"),
        ({4: "qqq"}, True, "Austin, the Airport, seven p m, yes, yes"),
        (
            {3: "eleven p m", 4: "qqq"},
            True,
            "Austin, the Airport, seven p m, no, no, seven p m, yes",
        ),
        ({1: "Boston"}, False, "Austin, no Austin, the Airport, seven p m, yes"),
        (
            {3: "eleven p m", 5: ["eleven p m", "seven p m"]},
            False,
            "Austin, the Airport, seven p m, no, seven p m, yes, yes",
        ),
    ],
)
async def test_the_caller_puts_the_bot_right(errors, stock, said):
    assert await converse(TRIPS, errors, stock) == (said, [])


async def test_a_no_that_is_taken_for_a_yes_is_a_wrong_action_and_gets_one_protest():
    said, faults = await converse(TRIPS, {3: "eleven p m", 4: "yes"})
    assert said == "Austin, the Airport, seven p m, no, no seven p m"
    assert faults == ['utter_departures ran with time "eleven p m" for "seven p m"']


async def test_a_correction_that_the_bot_misfiles_misses_the_goal():
    said, faults = await converse(TRIPS, {1: "Boston"})
    assert said.startswith("Austin, no Austin, no Airport")
    assert faults


async def test_a_wrong_read_back_is_refused_in_a_format_that_the_slot_does_not_have():
    assert await converse(TILL, {1: "fifty"}) == ("fifteen, no, fifteen, yes", [])


async def test_a_change_of_mind_changes_the_goal():
    plans = await plans_in(TRIPS)
    change = next(line for line in plans[0].changes_of_mind(plans) if "time" in line.fills)
    habits = replace(STEADY, change=change)
    said, faults = await converse(TRIPS, {4: "no nine a m"}, habits=habits)
    assert (said, faults) == ("Austin, the Airport, seven p m, actually make it nine a m, yes", [])
    _, faults = await converse(TRIPS, {4: "yes"}, habits=habits)
    assert faults == ['utter_departures ran with time "seven p m" for "nine a m"']


async def test_asides_and_hanging_up_come_at_their_lines():
    habits = replace(STEADY, asides={2: "pardon"}, hangs_up_at=3)
    assert await converse(TRIPS, {}, habits=habits) == ("Austin, sorry what, the Airport", [])


async def test_a_wrong_value_that_the_caller_leaves_behind_counts():
    plans = await plans_in(TRIPS)
    ledger = Ledger(plans[0], plans)
    ledger.break_off({"origin": "Boston"}, plans[0], reached=2)
    assert ledger.faults == ['the caller hung up with origin "Boston" for "Austin"']


class Distracted(SteadyHabits):
    def aside_in_setback(self, line, turn):
        return "pause" if (line, turn) == (3, 2) else None


@pytest.mark.parametrize("stock", [True, False])
async def test_an_aside_in_a_setback_comes_whichever_bot_answers(stock):
    said = "Austin, the Airport, seven p m, no, um, seven p m, yes"
    assert await converse(TRIPS, {3: "eleven p m"}, stock, Distracted("", {})) == (said, [])


async def test_the_goal_of_a_clean_call_is_its_deeds_and_the_values_given():
    script = read_scripts(TRIPS)[2]
    plan = plan_of(script.steps, await play(script, TRIPS, Target().connect(TRIPS)))
    assert [(deed.name, deed.line) for deed in plan.deeds] == [("utter_departures", 5)]
    assert plan.values(5) == {"origin": "Market Square", "destination": "Downtown", "time": "noon"}


def reply_to(wanted, name, spoken=None, old=None, words=None):
    """What a caller who has given a code says to a response that sayagain files under a city."""
    line = Line(0, ScriptedTurn(heard=wanted), {"code": wanted}, {"code": wanted}, [], False, False)
    caller = SimulatedCaller(Plan("en", (line, replace(line, number=1, fills={}))), STEADY)
    caller.open()
    response, record = f"utter_repair_{name}", {"slot": "city", "words": words or spoken}
    events = [
        {"event": "slot", "name": "repair_value", "value": spoken},
        {"event": "slot", "name": "repair_old_value", "value": old},
        {"event": "action", "name": response, "metadata": {"sayagain": record}},
        {"event": "bot", "text": f"{spoken}?", "metadata": {"utter_action": response}},
    ]
    return caller.respond(Outcome([], events, {})).step.heard


@pytest.mark.parametrize(
    ("wanted", "move", "answer"),
    [
        ("B4 2KT", ("confirm", "B for bravo 4, 2 K T", None, "B4 2KT"), "yes"),
        ("B4 2KT", ("confirm", "D for delta 4, 2 K T", None, "D4 2KT"), "no"),
        ("Carey", ("confirm", "Carey, C A R E Y", None, "Carey"), "yes"),
        ("Carey", ("confirm", "Kerry, K E R R Y", None, "Kerry"), "no"),
        ("15", ("confirm", "fifteen"), "yes"),
        ("15", ("confirm", "1.5"), "no"),
        ("5 June", ("confirm", "June the fifth", None, "5 June"), "yes"),
        # The caller cannot hear the record, so a wrong value behind right words is not stopped.
        ("Carey", ("confirm", "Carey", None, "Kerry"), "yes"),
        ("Carey", ("confirm_change", "Carey", "Kerry"), "yes"),
        ("Carey", ("confirm_change", "Kerry", "Carey"), "no"),
        ("B4 2KT", ("choose", "D for delta", "B for bravo"), "B"),
        ("B4 2KT", ("choose", "D for delta", "V for victor"), "neither"),
        ("Marsh", ("spell",), "M A R S H"),
        ("Marsh", ("escalate",), "M A R S H"),
        ("482197", ("digits",), "4 8 2 1 9 7"),
    ],
)
def test_sayagains_questions_are_answered_by_what_they_say(wanted, move, answer):
    assert reply_to(wanted, *move) == answer


@pytest.mark.parametrize(
    ("wanted", "wrong", "contrast", "pointed"),
    [
        ("Marsh", "Harsh", "Marsh not Harsh", "it starts with M"),
        ("482197", "482195", "7 not 5", "the last digit is 7"),
        ("LS2 9BD", "LF2 9BD", "S not F", "the second character is S"),
        ("482197", "48197", "482197 not 48197", "you missed the 2"),
        ("Mill Street", "Hill Street", "Mill Street not Hill Street", None),
    ],
)
def test_corrections_name_the_mistake(wanted, wrong, contrast, pointed):
    phrases = Phrasebook("en")
    assert phrases.contrast(wanted, wrong, Steady()) == contrast
    assert phrases.point(wanted, wrong) == pointed


def test_a_caller_in_another_language_speaks_no_english():
    phrases = Phrasebook("de")
    assert {phrases.say("correction", Random(n), "Köln") for n in range(20)} == {"nein Köln"}
    assert phrases.contrast("Köln", "Bonn", Steady()) is None


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Seven P.M.", "7 pm", True),
        ("1.5", "15", False),
        (15.0, "fifteen", True),
        ("", " ", False),
        ("amy.marks@example.org", "A M Y dot marks at example dot org", True),
        ("amydotmarks@example.org", "amy dot marks at example dot org", False),
        ("amy.marks@example.org", "amymarks@example.org", False),
    ],
)
def test_values_are_compared_as_a_caller_would(first, second, same):
    assert same_value(first, second, "en") is same


CONFUSER = Confuser(["Austin", "Boston"], "en")


def heard_first(seed, *sayings):
    line = NoisyLine(CONFUSER, 0.3, str(seed), doomed="")
    return [line.hear(each).heard[0] for each in sayings][-1]


def test_an_attempt_is_heard_alike_whatever_was_said_in_between():
    city = Saying(ScriptedTurn(heard="Austin"), "line 1", 1)
    aside = Saying(ScriptedTurn(heard="hold on"), "pause", 1)
    alone = [heard_first(seed, city) for seed in range(50)]
    assert alone == [heard_first(seed, aside, city) for seed in range(50)]
    assert {"Austin", "Boston"} < set(alone)


def test_yes_and_no_are_misheard_less_often_than_values():
    value = Saying(ScriptedTurn(heard="yes"), "line 1", 1)
    rates = [
        sum(heard_first(seed, saying) != "yes" for seed in range(1000)) / 1000
        for saying in (value, replace(value, is_yes_or_no=True))
    ]
    assert rates == pytest.approx([0.3, 0.09], abs=0.04)
