import numpy as np

from sayagain.detector import Detector
from sayagain.gateway.by_sound import repeat_by_sound
from sayagain.speech.frontend import FrontEnd
from tests.channels.live import clip

FRONT_END = FrontEnd()


def judge(sound, *earlier):
    sounds = [name and FRONT_END.listen(clip(name)) for name in earlier]
    return repeat_by_sound(Detector(), sound, sounds, prior=0.2)


def test_one_word_said_again_is_found_among_the_earlier_turns():
    probability, turn = judge(FRONT_END.listen(clip("again")), "misheard", None, "origin")
    assert (probability > 0.7, turn) == (True, 0)


def test_a_new_answer_or_silence_is_no_repeat():
    assert judge(FRONT_END.listen(clip("time")), "origin", "misheard")[0] < 0.3
    assert judge(FRONT_END.hear(np.zeros(8000), 8000), "misheard")[0] < 0.01
