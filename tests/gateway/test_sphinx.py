import numpy as np
import pytest

from sayagain.gateway.recogniser import RATE
from sayagain.gateway.sphinx import Sphinx
from sayagain.move import Move
from sayagain.repair.grammar import Grammar, choose, symbols_for
from sayagain.speech.audio import read_audio
from tests.channels.live import clip
from tests.speech.builders import CLIPS

PLACES = {"Austin": 1.0, "Boston": 1.0, "Market Square": 1.0}


@pytest.fixture(scope="module")
def sphinx():
    return Sphinx()


def heard(sphinx, name, grammar):
    return [entry.text for entry in sphinx.recognise(read_audio(clip(name), RATE), grammar)]


def test_values_keep_their_spelling_even_outside_the_dictionary(sphinx):
    grammar = Grammar({"Markit-Square!": 1, "Route 66": 1, "(?)": 1, "Zoë's <b>": 1})
    assert heard(sphinx, "origin", grammar)[0] == "from Markit-Square!"


def test_a_weight_settles_a_close_call_but_not_a_clear_one(sphinx):
    assert heard(sphinx, "again", Grammar(PLACES | {"no": 1, "know": 0.1}))[0] == "no Austin"
    assert heard(sphinx, "again", Grammar(PLACES | {"no": 0.1, "know": 1}))[0] == "know Austin"
    assert heard(sphinx, "origin", Grammar(PLACES | {"Market Square": 0.1}))[0].endswith("Square")


def test_an_open_grammar_hears_words_that_are_not_listed(sphinx):
    assert "market" in heard(sphinx, "origin", Grammar({"Austin": 1}, open=True))[0]


@pytest.mark.parametrize(
    ("name", "tack", "run"),
    [("letters", "spell", "r s o q"), ("digits", "digits", "four nine two")],
)
def test_it_listens_for_the_symbols_that_were_asked_for(sphinx, name, tack, run):
    samples = read_audio(CLIPS / f"{name}.ogg", RATE)
    symbols = symbols_for(Move("reask", tack=tack), "en")
    unasked, asked = (
        sphinx.recognise(samples, choose("new", None, "code", {}, symbols=each))[0].text
        for each in ((), symbols)
    )
    assert run in asked and run not in unasked
    assert set(asked.split()) <= set(symbols)


def test_no_grammar_keeps_what_a_caller_dictated():
    sphinx = Sphinx()
    assert "market" in heard(sphinx, "origin", Grammar({"Austin": 1}, open=True))[0]
    assert "Austin" in str(sphinx._searches) and "market" not in str(sphinx._searches)


def test_one_turn_leaves_no_trace_in_the_next(sphinx):
    samples, grammar = read_audio(clip("again"), RATE), Grammar(PLACES)
    first = sphinx.recognise(samples, grammar)
    noise = np.random.default_rng(0).uniform(-1, 1, RATE // 10).astype(np.float32)
    for number in range(20):
        sphinx.recognise(noise, Grammar({f"platform {number}": 1}))
    assert sphinx.recognise(samples, grammar) == first
