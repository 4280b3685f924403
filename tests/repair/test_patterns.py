"""An owner's regular expression, as an automaton."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayagain import Detector
from sayagain.errors import InputError
from sayagain.repair.kinds import kind_of
from sayagain.repair.pattern import compile_pattern
from tests.repair.attempts import believed

POSTCODE = "[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][A-Z]{2}"

EXPRESSIONS = st.recursive(
    st.sampled_from(["A", "B", "1", "[AB]", r"\d", r"[^B\W_a-z]"]),
    lambda part: (
        st.builds("{}{}".format, part, part)
        | st.builds("(?:{}|{})".format, part, part)
        | st.builds("({}){}".format, part, st.sampled_from(["?", "*", "+", "{2}", "{1,2}", "*?"]))
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(EXPRESSIONS, st.lists(st.text("AB1", max_size=5), min_size=8, max_size=8))
def test_the_automaton_agrees_with_pythons_own_matching(expression, texts):
    pattern = compile_pattern(expression)
    for text in texts:
        assert pattern.accepts(text.lower()) == bool(re.fullmatch(expression, text))


@pytest.mark.parametrize(
    ("expression", "heard", "canonical"),
    [
        (POSTCODE, "m for two k t", "M4 2KT"),
        (POSTCODE, "m four two k", None),
        (r"\d{2}-\d{3}", "0 0 9 5 0", "00-950"),
        (r"\d{3}[ -]?\d{3}", "482 150", "482150"),
        (r"[a-z]{2}/\d+", "A B 12", "ab/12"),
        (r"[A-Z]\d{3}", "oh one oh one", "O101"),
        (r"^(?!0)\bA\d$", "A 1", "A1"),
        (r"(?!000)\d{3}", "000", "000"),
    ],
)
def test_a_code_takes_the_form_of_its_pattern(expression, heard, canonical):
    assert kind_of("code", "en", expression).read(heard) == canonical


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("[A-Z", "not a valid regular expression"),
        (r"([A-Z])\1", "refers to a group"),
        ("(.{0,40}A.{40}){9}", "too large"),
        ("(a|b)*a(a|b){20}", "too large"),
        ("((A{30}){30}){30}", "too large"),
        ("((){60000}){60000}A", "too large"),
        ("A|" * 200, "longer than 300"),
        ("[!?]+", "matches nothing"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_slots_name(expression, reason):
    with pytest.raises(InputError, match=f"'booking'.*{reason}"):
        Detector(values={"booking": {"kind": "code", "pattern": expression}})


def test_every_offer_fits_the_pattern():
    offers = believed({"pattern": r"[A-Z]{2}\d{4}"}, "a bee 1 2 3 for|a b 1 2 3")
    assert offers[0].value == "AB1234"
    assert all(re.fullmatch(r"[A-Z]{2}\d{4}", offer.value) for offer in offers)


def test_a_postcode_outside_its_standard_can_still_be_given():
    assert believed({"pattern": POSTCODE}, "quebec quebec 1 1 kilo mike")[0].value == "QQ1 1KM"
