import numpy as np

from sayagain import Detector, Turn
from sayagain.speech.frontend import FrontEnd
from tests.channels.live import clip

FRONT_END = FrontEnd()


def judge(sound, *earlier):
    history = [Turn(sound=name and FRONT_END.listen(clip(name))) for name in earlier]
    verdict = Detector().detect(Turn(sound=sound), history)
    return verdict.probability, verdict.repeats


def test_one_word_said_again_is_found_among_the_earlier_turns():
    again = FRONT_END.listen(clip("again"))
    assert judge(again, "origin", None, "misheard")[1] == 2
    assert judge(again, "misheard", None, "origin")[1] == 0


def test_a_new_answer_or_silence_is_no_repeat():
    assert judge(FRONT_END.listen(clip("time")), "origin", "misheard")[0] < 0.3
    assert judge(FRONT_END.hear(np.zeros(8000), 8000), "misheard")[0] < 0.01
