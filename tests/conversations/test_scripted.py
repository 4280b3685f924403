"""Calls to the example bot, scripted in Python."""

import pytest


@pytest.mark.parametrize(("heard", "meant"), [("Boston", "Austin"), ("Auckland", "Oakland")])
async def test_a_refused_origin_is_replaced(voice_call, heard, meant):
    await voice_call.say("I need a bus")
    await voice_call.say(heard, meant, slots={"origin": heard})
    reply = await voice_call.say(f"no {meant}", verdict={"advice": "replace"})
    assert reply.slots["origin"] == meant
