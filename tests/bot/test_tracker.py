"""Tracker events as turns, without Rasa."""

import pytest

from sayagain import Hypothesis, Prompt
from sayagain.errors import InputError
from sayagain.tracker.conventions import Conventions
from sayagain.tracker.reader import exchanges


def calls(events, *conventions):
    return [[exchange.turn for exchange in call] for call in exchanges(events, *conventions)]


def user(text, intent="inform", **more):
    return {"event": "user", "text": text, "parse_data": {"intent": {"name": intent}}, **more}


def bot(text, response=None):
    return {"event": "bot", "text": text, "metadata": {"utter_action": response}}


def slot(name, value):
    return {"event": "slot", "name": name, "value": value}


def test_the_prompt_is_what_was_asked_and_read_back():
    events = [user("two to Bath"), slot("seats", 2.0), slot("city", "Bath"), slot("day", "Monday")]
    events += [slot("requested_slot", "time"), bot("Two seats to Bath."), bot("When?")]
    ((_, turn),) = calls([*events, user("wrong", "deny")])
    values = {"seats": "2", "city": "Bath"}
    assert turn.bot == Prompt("Two seats to Bath. When?", asks="time", values=values)
    assert turn.refusal


def test_a_question_outside_a_form_stands_through_a_fallback():
    events = [bot("Where?", "utter_ask_city"), user("hm", "nlu_fallback"), bot("Sorry?")]
    (turns,) = calls([*events, {"event": "rewind"}, user("Bath")])
    assert [turn.bot.asks for turn in turns] == ["city", "city"]


def test_sessions_and_restarts_begin_calls():
    events = [user("a"), {"event": "restart"}, {"event": "session_started"}, user("b"), user("c")]
    assert [len(call) for call in calls(events)] == [1, 2]


def test_buttons_keep_their_place_and_a_clarified_message_counts_once():
    events = [user("/affirm", message_id="1"), {"event": "rewind"}, user("/affirm", message_id="1")]
    (turns,) = calls([*events, user("Bath", message_id="2")])
    assert [turn.spoken for turn in turns] == [False, True]


def test_a_value_is_rejected_only_if_the_bot_made_no_use_of_it():
    asked = [slot("requested_slot", "item"), user("pizza"), slot("item", "pizza")]
    dropped = [slot("item", None), bot("Which item?"), user("pizza")]
    assert exchanges(asked + dropped)[0][0].rejected == {"item": "pizza"}
    assert exchanges([*asked, slot("basket", ["pizza"]), *dropped])[0][0].rejected == {}


def test_a_read_back_secret_makes_the_answer_private():
    events = [slot("cardNumber", "4111"), bot("4111, right?"), user("no, 4112")]
    ((turn,),) = calls(events)
    assert (turn.nbest, turn.bot) == ((), None)
    ((turn,),) = calls(events, Conventions(open_slots=frozenset({"cardNumber"})))
    assert turn.text == "no, 4112"


def test_format_1_stays_readable():
    record = {
        "version": 1,
        "turn": 0,
        "nbest": [{"text": "nein Bonn", "score": -1.5}, {"text": "nein Bern"}],
        "bot": {"text": "Nach Bonn?", "asks": "zeit", "values": {"ziel": "Bonn"}},
        "refusal": True,
        "language": "de",
    }
    step = {"version": 1, "move": "confirm", "slot": "ziel", "value": "BRN", "words": "Bern"}
    events = [
        {"event": "user", "text": "nein Bonn", "parse_data": {"sayagain": record}},
        {"event": "action", "name": "utter_repair_confirm", "metadata": {"sayagain": step}},
        bot("Bern?"),
        user("ja"),
        {"event": "user", "parse_data": {"sayagain": {"version": 1, "injected": True}}},
    ]
    ((first, second),) = calls(events)
    assert first.nbest == (Hypothesis("nein Bonn", -1.5), Hypothesis("nein Bern"))
    assert (first.language, first.refusal, first.bot.values) == ("de", True, {"ziel": "Bonn"})
    assert second.bot == Prompt("Bern?", asks="ziel", values={"ziel": "Bern"})


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"event": "user", "parse_data": {"sayagain": {"version": 2}}}, "stored in format 2"),
        ({"event": "user", "parse_data": {"sayagain": {"version": 1, "nbest": 3}}}, "nbest"),
        ({"event": "user", "text": 5}, "not as Rasa writes it"),
        ({"event": "slot"}, "not as Rasa writes it"),
        ([], "not as Rasa writes it"),
    ],
)
def test_a_bad_event_is_named(event, message):
    with pytest.raises(InputError, match=f"event 1.*{message}"):
        calls([user("hello"), event])


@pytest.mark.parametrize(
    "name", ["mot_de_passe", "contraseña", "Kartennummer", "numeroDeTarjeta", "hasło", "lösenord"]
)
def test_a_secret_is_known_by_its_name_in_other_languages(name):
    assert Conventions().is_sensitive(name)


@pytest.mark.parametrize("name", ["passeport", "palabra_clave", "carte", "numero_de_telefono"])
def test_a_name_that_is_merely_near_a_secrets_is_open(name):
    assert not Conventions().is_sensitive(name)
