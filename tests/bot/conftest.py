"""Each bot is trained and loaded once for the whole run."""

import logging

import pytest

from sayagain.testing.bot import EXAMPLE, Bot, train, without_sayagain
from tests.bot.calls import configured, installed


@pytest.fixture(scope="session")
def bus():
    return Bot(train(), EXAMPLE)


@pytest.fixture(scope="session")
def stock_bus():
    return Bot(train(config=without_sayagain((EXAMPLE / "config.yml").read_text())), EXAMPLE)


@pytest.fixture(scope="session")
def hotel_folder(tmp_path_factory):
    return installed("hotel", tmp_path_factory.mktemp("bots"))


@pytest.fixture(scope="session")
def hotel(hotel_folder):
    return Bot(train(hotel_folder), hotel_folder)


@pytest.fixture(scope="session")
def stock_hotel(hotel_folder):
    config = without_sayagain((hotel_folder / "config.yml").read_text())
    return Bot(train(hotel_folder, config=config), hotel_folder)


@pytest.fixture(scope="session")
def bahn(tmp_path_factory):
    folder = installed("bahn", tmp_path_factory.mktemp("bots"))
    names = {"affirm_intents": ["ja"], "deny_intents": ["nein"]}
    return Bot(train(folder, config=configured(folder, RepetitionDetector=names)))


@pytest.fixture(scope="session")
def diner(tmp_path_factory):
    return Bot(train(installed("diner", tmp_path_factory.mktemp("bots"))))


@pytest.fixture(scope="session")
def pizza(tmp_path_factory):
    folder = installed("pizza", tmp_path_factory.mktemp("bots"))
    return Bot(train(folder), folder)


@pytest.fixture(autouse=True)
def no_swallowed_faults(request, caplog):
    """sayagain logs its own faults and lets the turn go on, which would hide them from a test."""
    yield
    faults = [r.exc_text for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert request.node.name.startswith("test_a_fault") or not faults
