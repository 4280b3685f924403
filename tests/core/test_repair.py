import pytest

from sayagain import Detector
from tests.core.calls import TRIP, best, origin, refuse, said, time

listed, unlisted = Detector(values=TRIP), Detector()
either = pytest.mark.parametrize("detector", [listed, unlisted], ids=["listed", "free text"])


def date(*texts):
    return said(*texts, after="From Boston. What date?", asks="date", origin="Boston")


def destination(*texts, start="Boston"):
    return said(*texts, after=f"From {start}. Where to?", asks="destination", origin=start)


def test_the_value_behind_a_refused_one_is_offered():
    call = time("eleven p m", "seven p m"), refuse(time="11 pm"), time("eleven p m", "heaven p m")
    verdict = unlisted.replay(call)[-1]
    assert (verdict.advice, verdict.slot, verdict.refused) == ("confirm", "time", ("11 pm",))
    assert best(verdict, "time") == "seven p m"


@either
def test_a_value_third_in_both_lists_is_offered(detector):
    call = (
        origin("Boston", "Houston", "Austin"),
        refuse(origin="Boston"),
        origin("Boston", "Dustin", "Austin"),
    )
    verdict = detector.replay(call)[-1]
    assert (verdict.advice, best(verdict, "origin")) == ("confirm", "Austin")
    assert "Boston" not in [candidate.value for candidate in verdict.values["origin"]]


@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [("or can", "more can", "moroccan"), ("core Ian", "Korea an", "korean")],
)
def test_a_value_in_neither_list_is_found_by_sound(first, second, meant):
    foods = ["moroccan", "mexican", "korean", "thai", "american", "corsican"]
    call = [said(text, after="What kind of food?", asks="food") for text in (first, second)]
    verdict = Detector(values={"food": foods}).replay(call)[-1]
    assert (verdict.advice, best(verdict, "food")) == ("confirm", meant)


def test_a_part_is_spliced_into_the_refused_whole():
    address = {"after": "What is the address?", "asks": "address"}
    whole = "12 Baker Street London"
    call = said(whole, **address), refuse(address=whole), said("Barker Street", **address)
    verdict = unlisted.replay(call)[-1]
    assert (verdict.advice, best(verdict, "address")) == ("confirm", "12 Barker Street London")


@either
def test_no_and_a_value_replaces_the_one_read_back(detector):
    for correction in date("No, Austin"), destination("no Austin"):
        verdict = detector.replay([origin("Boston"), correction])[-1]
        assert (verdict.advice, verdict.slot) == ("replace", "origin")
        assert best(verdict, "origin") == "Austin"


@either
def test_a_misheard_no_is_confirmed_and_not_acted_on(detector):
    for correction in date("Now Austin"), refuse("Now Austin", origin="Boston"):
        verdict = detector.replay([origin("Boston"), correction])[-1]
        assert (verdict.advice, best(verdict, "origin")) == ("confirm", "Austin")


@either
@pytest.mark.parametrize(
    "call",
    [
        [origin("Boston"), destination("Austin")],
        [origin("Boston"), destination("Boston")],
        [origin("Newark"), destination("New York", start="Newark")],
        [origin("Boston"), refuse(origin="Boston"), origin("Austin")],
        [origin("Boston"), refuse(origin="Boston"), origin("Denver")],
        [origin("Boston"), date("no idea")],
    ],
    ids=["alike", "equal", "starts like no", "understood", "changed mind", "no idea"],
)
def test_the_bot_is_left_alone(detector, call):
    assert {verdict.advice for verdict in detector.replay(call)} == {"none"}


def test_the_third_failed_attempt_escalates():
    attempt, no = time("eleven p m"), refuse(time="11 pm")
    verdicts = unlisted.replay([attempt, no, attempt, no, attempt])
    assert [verdict.advice for verdict in verdicts[::2]] == ["none", "reask", "escalate"]
    assert [verdict.attempt for verdict in verdicts[::2]] == [1, 2, 3]


def test_a_refused_value_comes_back_only_if_the_caller_insists():
    attempt, no = time("eleven p m"), refuse(time="11 pm")
    *_, second, third, last = unlisted.replay([attempt, no, attempt, attempt, no])
    assert (second.advice, second.values) == ("reask", {})
    assert (third.advice, best(third, "time")) == ("confirm", "eleven p m")
    assert last.advice == "escalate"


def test_the_same_words_in_fallback_escalate():
    again = said("purple timetable", after="Sorry, I did not get that.")
    verdicts = unlisted.replay([said("purple timetable"), again, again])
    assert [verdict.advice for verdict in verdicts] == ["none", "reask", "escalate"]


def test_no_to_several_values_refuses_none_of_them():
    summary = said("no", after="Boston to Denver?", origin="Boston", destination="Denver")
    verdict = listed.replay([origin("Boston"), destination("Denver"), summary, origin("Boston")])[
        -1
    ]
    assert (verdict.advice, verdict.refused, best(verdict, "origin")) == ("none", (), "Boston")


def test_ten_thousand_values():
    stops = [
        f"{name} {n}" for n in range(2500) for name in ("Mill Lane", "Elm Road", "Quay", "Park")
    ]
    detector = Detector(values={"origin": [*stops, "Kensington"]})
    verdict = detector.replay([origin("can sing ton"), origin("Ken's in town")])[-1]
    assert best(verdict, "origin") == "Kensington"


@either
def test_no_to_a_question_asked_again_does_not_refuse_what_was_let_pass(detector):
    call = origin("Denver"), destination("Austen", start="Denver")
    verdict = detector.replay([*call, destination("no Austin", start="Denver")])[-1]
    assert (verdict.advice, verdict.refused) == ("none", ())
