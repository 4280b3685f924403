import pytest

from sayagain.errors import InputError


async def test_an_unmet_expectation_shows_the_call(voice_call):
    await voice_call.say("I need a bus")
    with pytest.raises(AssertionError, match=r"(?s)0  heard  I need a bus.*>  1  heard  Austin"):
        await voice_call.say("Austin", {"text": "Boston", "score": 0.2}, slots={"origin": "Boston"})


async def test_a_misspelt_key_is_an_error(voice_call):
    with pytest.raises(InputError, match="Did you mean `slots`"):
        await voice_call.say("hello", slot={"origin": None})
