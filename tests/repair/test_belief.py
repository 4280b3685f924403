import pytest

from sayagain import Detector, Prompt, Turn
from sayagain.dialogue.thresholds import LIKELY, SURE, WORTH_ASKING
from sayagain.repair.directory import Directory
from sayagain.repair.edit import Edit
from sayagain.repair.kinds import kind_of
from sayagain.repair.weighing import Evidence, weigh
from tests.repair.attempts import believed


@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [
        ("eleven p m|seven p m", "eleven p m|heaven p m", "19:00"),
        ("at 11:45 pm|at 7:45 pm please", "11:45 pm|heaven 45 pm", "19:45"),
    ],
)
def test_a_rival_heard_once_is_worth_asking_about_when_the_refused_value_returns(
    first, second, meant
):
    read_back = first.split("|")[0].removeprefix("at ")
    best = believed({"kind": "time"}, first, f"{read_back}?", "no", second)[0]
    assert best.canonical == meant
    assert best.probability >= WORTH_ASKING


@pytest.mark.parametrize("kind", ["name", "text"])
@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [
        ("Walker|Wagner|Warner", "Walker|Water|Warner", "Warner"),
        ("Boston|Houston|Austin", "Boston|Dustin|Austin", "Austin"),
    ],
)
def test_the_rival_in_both_attempts_is_likely_once_the_best_is_refused(kind, first, second, meant):
    best = believed({"kind": kind}, first, f"{first.split('|')[0]}?", "no", second)[0]
    assert best.value == meant
    assert best.probability >= LIKELY


def test_a_value_that_the_validator_rejected_leaves_its_weight_to_the_others():
    heard = "fifty thousand dollars|fifteen dollars"
    best = believed({"kind": "amount"}, heard, "!fifty thousand dollars", heard)[0]
    assert best.canonical == "15"
    assert best.probability >= LIKELY


@pytest.mark.parametrize("kind", ["name", "text"])
def test_one_spelling_outweighs_three_refused_hearings(kind):
    best = believed({"kind": kind}, *["Swift", "Swift?", "no"] * 3, "S M I T H")[0]
    assert best.value == "Smith"
    assert best.probability >= LIKELY


def test_free_text_can_be_weighed_against_a_list():
    kind = kind_of("text", "en")
    streets = Directory(kind, ["12 Mill Street", "12 Hill Street", "3 Park Road"])
    heard = Evidence(((Edit(new="12 Hill Street"), 1.0),))
    chances = weigh(kind, [heard], lambda _: False, streets)
    assert max(chances, key=chances.__getitem__) == "12 Hill Street"


def test_the_front_of_one_attempt_is_joined_to_the_end_of_another():
    script = "B D 4 8 1 9", "BD4819?", "no", "B T 4 8 1 5", "BT4815?", "no", "B D 4 8"
    assert believed({"pattern": r"[A-Z]{2}\d{4}"}, *script)[0].value == "BD4815"


def test_a_code_that_was_only_ever_digits_gets_no_letters():
    offers = believed({"kind": "code"}, "482150", "482150?", "no", "482150")
    assert offers and all(offer.value.isdecimal() for offer in offers)


@pytest.mark.parametrize("about", [list, lambda values: {"kind": "name", "values": values}])
@pytest.mark.parametrize(("heard", "meant"), [("oh brian", "O'Brien"), ("in a key", "Inaki")])
def test_a_known_value_is_found_when_it_is_heard_as_small_words(about, heard, meant):
    best = believed(
        about(["O'Brien", "Inaki", "Marsh", "Okafor", "Bryant", "Ryan", "Keane"]), heard
    )[0]
    assert (best.value, best.probability >= WORTH_ASKING) == (meant, True)


def test_a_known_value_is_found_though_the_log_names_no_slot():
    detector = Detector(values={"city": ["Austin", "Boston", "Denver"]})
    earlier = [Turn.heard("to Boston", "to Austin", bot=Prompt("Where to?"))]
    again = Turn.heard("no, Austin", bot=Prompt("To Boston, is that right?"))
    best = detector.detect(again, earlier).values["city"][0]
    assert (best.value, best.probability >= SURE) == ("Austin", True)


@pytest.mark.parametrize(
    ("about", "heard", "canonical"),
    [
        ({"kind": "name"}, "Marie de la Tour", "Marie De La Tour"),
        ({"pattern": r"\d{5}"}, "oui bonjour mon code postal c'est le 44 300", "44300"),
        ({"pattern": r"\d{5}"}, "80 14 200", "94200"),
        ({"kind": "date"}, "le 7 mais 1950", "1950-05-07"),
        ({"kind": "date"}, "3 août 19 100 52", "1952-08-03"),
        ({"kind": "date"}, "15 janvier 1000 900 32", "1932-01-15"),
    ],
)
def test_a_first_attempt_is_read_as_french_recognisers_write_it(about, heard, canonical):
    assert believed(about, heard, language="fr-FR")[0].canonical == canonical
