import numpy as np

from sayagain import Detector
from sayagain.gateway.decoder import repeat_by_sound
from sayagain.speech.frontend import FrontEnd
from tests.channels.live import clip

FRONT_END = FrontEnd()


def judge(sound, *earlier):
    sounds = [name and FRONT_END.listen(clip(name)) for name in earlier]
    return repeat_by_sound(Detector(), sound, sounds)


def test_one_word_said_again_is_found_among_the_earlier_turns():
    probability, turn = judge(FRONT_END.listen(clip("again")), "misheard", None, "origin")
    assert (probability > 0.5, turn) == (True, 0)


def test_a_new_answer_silence_or_a_first_turn_is_no_repeat():
    assert judge(FRONT_END.listen(clip("time")), "origin", "misheard")[0] < 0.3
    assert judge(FRONT_END.hear(np.zeros(8000), 8000), "misheard")[0] < 0.01
    assert judge(FRONT_END.listen(clip("time"))) == (0, None)
