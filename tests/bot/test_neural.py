"""A bot with DIET and TED, before and after `sayagain init`."""

import json
import shutil

import pytest
from rasa.core.test import test as evaluate_stories
from rasa.nlu.test import run_evaluation

from sayagain.testing.bot import Bot, train
from tests.bot.calls import BOTS, Call, install

HOTEL = BOTS / "hotel"


@pytest.fixture(scope="module")
def neural(tmp_path_factory):
    folder = shutil.copytree(HOTEL, tmp_path_factory.mktemp("bots") / "hotel")
    (folder / "neural.yml").replace(folder / "config.yml")
    install(folder)
    return Bot(train(folder), folder)


async def rasa_test(bot, results):
    """The files that `rasa test` writes, by its own two functions, without reloading the model."""
    options = {"errors": True, "successes": True, "disable_plotting": True}
    stories = str(HOTEL / "tests")
    await evaluate_stories(stories, bot.agent, out_directory=str(results), e2e=True, **options)
    await run_evaluation(str(HOTEL / "data"), bot.agent.processor, str(results), **options)
    return {file.name: file.read_text() for file in results.iterdir()}


async def test_rasa_test_writes_the_same_reports(neural, tmp_path_factory):
    stock = Bot(train(HOTEL, config=(HOTEL / "neural.yml").read_text()))
    before = await rasa_test(stock, tmp_path_factory.mktemp("before"))
    assert await rasa_test(neural, tmp_path_factory.mktemp("after")) == before
    stories = json.loads(before["story_report.json"])["conversation_accuracy"]
    assert (stories["correct"], stories["total"]) == (2, 3)
    assert json.loads(before["intent_report.json"])["accuracy"] > 0.9


async def test_repair_beside_diet_and_ted(neural):
    call = Call(neural)
    await call.say("I need a room", "Boston", "Anna Lee", "no Boston | no Austin", "yes", "Friday")
    reply = await call.say("fifty | fifteen", "no fifty | no fifteen", "yes", "two", "yes")
    assert (reply.slots["city"], reply.slots["adults"]) == ("Austin", "fifteen")
    assert reply.actions == ["utter_breakfast"]
    clean = await Call(neural).say("I need a room", "Austin", "Anna", "Friday", "4", "two", "yes")
    # TED is exactly as sure as in a call where nothing was misheard.
    last = [(r.events[-1]["policy"], r.events[-1]["confidence"]) for r in (reply, clean)]
    assert last[0] == last[1] == ("TEDPolicy", clean.events[-1]["confidence"])
