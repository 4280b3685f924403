import math

import numpy as np
import pytest

from sayagain.evaluation import kitaoka, lopes
from sayagain.evaluation.acoustic import Heard, sound_baselines
from sayagain.speech.sound import Sound
from tests.speech.builders import CLIPS, PHONES, encoded, spelled


def sound(text):
    return Sound.from_posteriors(spelled(text), 100, PHONES)


def test_every_method_prefers_the_repeat_and_abstains_without_evidence(front_end):
    sentence, word, slow, other = (
        Heard(front_end.listen(path), path)
        for path in (CLIPS / f"{name}.ogg" for name in ("sentence", "word", "word-slow", "other"))
    )
    methods = sound_baselines([sentence.sound, other.sound], [(word.sound, slow.sound)])
    assert len(methods) == 11
    for name, method in methods.items():
        assert method(sentence, word) > method(sentence, other), name
        assert math.isnan(method(sentence, Heard(None))), name


@pytest.mark.parametrize("length", [0, 8000])
def test_kitaoka_finds_no_segment_in_silence(length):
    silence = Heard(None, encoded(np.zeros(length)))
    assert sound_baselines([])["Kitaoka DTW"](silence, silence) == -kitaoka.NO_SEGMENT


def test_kitaokas_sigmoid_recovers_its_parameters():
    distances, overlaps = np.random.default_rng(0).random((2, 200))
    truth = 1 / (1 + np.exp(4 * distances - 3 * overlaps - 1))
    assert kitaoka.fit_combination(distances, overlaps, truth) == pytest.approx([4, -3, -1], 1e-3)


def test_lopes_discards_a_short_match():
    yes, place = sound("yes"), sound("squirrelhill")
    assert lopes.posterior_distance(yes, yes, 0.75) == 1
    assert lopes.posterior_distance(place, place, 0.75) == pytest.approx(0, abs=1e-5)


def test_counted_confusions_make_a_known_mishearing_cheap():
    confusion = lopes.confusion_from_repeats([(sound("bat"), sound("pat"))] * 5, len(PHONES))
    bin_, pin, win = (lopes.phone_sequence(sound(word), False) for word in ("bin", "pin", "win"))
    for distance in (lopes.warped_distance, lopes.edit_distance):
        assert distance(bin_, pin, confusion) < distance(bin_, win, confusion)
