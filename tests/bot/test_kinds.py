"""Spelled and mended values in a live bot, and the options that describe a slot."""

import shutil

import pytest
from ruamel.yaml import YAML

from sayagain.errors import InputError
from sayagain.rasa.channels.state import Listening
from sayagain.testing.bot import EXAMPLE, Bot, train
from tests.bot.calls import Call, configured

TO_CODE = ("check my booking", "Marsh", "yes")
STUCK_ON_SURNAME = ("check my booking", "Nash", "no", "Nash")


@pytest.mark.parametrize(
    ("heard", "correction", "surname"),
    [
        ("Nash | Marsh", "no with an M am A R S age", "Marsh"),
        ("Kerry", "no it's Carey C A R E Y", "Carey"),
        ("Clark", "no with an E at the end", "Clarke"),
        ("Swift", "Smith not Swift", "Smith"),
    ],
)
async def test_a_surname_is_mended_and_read_back(bus, heard, correction, surname):
    reply = await Call(bus).say("check my booking", heard, correction)
    assert reply.text.endswith(f"{surname}, is that right?")
    assert "surname_ok" not in reply.slots


@pytest.mark.parametrize(
    "correction",
    ["no the last digit is nine", "no B D forty eight nineteen", "not fifteen nineteen"],
)
async def test_a_code_reaches_the_validator_in_its_own_form(bus, correction):
    reply = await Call(bus).say(*TO_CODE, "BD4815", correction)
    assert reply.text == "BD4819, is that right?"


async def test_a_request_to_spell_listens_for_letters_and_reads_them(bus):
    call = Call(bus)
    assert (await call.say(*STUCK_ON_SURNAME)).actions == ["utter_repair_spell"]
    hints = (await Listening.of(bus.agent, call.sender)).hints()
    assert {"M", "MIKE"} <= {symbol.upper() for symbol in hints.symbols}
    assert (await call.say("mike alpha romeo sierra hotel")).text == "Marsh, is that right?"


async def test_a_code_may_come_over_several_turns(bus):
    call = Call(bus)
    reply = await call.say(*TO_CODE, "BD4850", "no", "BD4850")
    assert reply.actions == ["utter_repair_spell"]
    assert (await call.say("B D four eight")).actions == ["utter_repair_go_on"]
    assert (await call.say("one five")).text == "BD4815, is that right?"


@pytest.fixture(scope="module")
def with_own_names(tmp_path_factory):
    """The example, with a list of this caller's names, and no response that asks for spelling."""
    folder, yaml = tmp_path_factory.mktemp("bot"), YAML(typ="safe")
    for name in "data", "actions":
        shutil.copytree(EXAMPLE / name, folder / name)
    domain = yaml.load(EXAMPLE / "domain.yml")
    del domain["responses"]["utter_repair_spell"]
    domain["slots"]["names"] = {
        "type": "any",
        "initial_value": ["Okafor", "Inaki"],
        "mappings": [],
    }
    yaml.dump(domain, folder / "domain.yml")
    slots = {"surname": {"kind": "name", "values_from": "names"}}
    (folder / "config.yml").write_text(configured(EXAMPLE, RepetitionDetector={"slots": slots}))
    return Bot(train(folder), folder)


async def test_a_callers_own_values_are_found_by_sound(with_own_names):
    reply = await Call(with_own_names).say("check my booking", "oak a four", "no", "oak a four")
    assert reply.text == "Sorry. Did you say Okafor?"


async def test_a_move_without_its_response_is_left_out(with_own_names):
    reply = await Call(with_own_names).say(*STUCK_ON_SURNAME)
    assert reply.text == "Nash, is that right?"


@pytest.mark.parametrize(
    ("about", "message"),
    [
        ({"pattern": "[A-Z"}, "slot 'booking_code'"),
        ({"pattern": "(.{0,40}A.{40}){9}"}, "slot 'booking_code'.*too large"),
        ({"kind": "colour"}, "slot 'booking_code' must be"),
    ],
)
def test_a_bad_description_is_refused_at_training(about, message):
    options = {"slots": {"booking_code": about}}
    with pytest.raises(InputError, match=message):
        train(config=configured(EXAMPLE, RepetitionDetector=options))
