"""Whether a turn repeats an earlier one, judged before any word of it is known."""

import math
from collections.abc import Sequence

from sayagain.detector import Detector
from sayagain.model.linking import log_odds, sigmoid
from sayagain.speech.evidence import SOUND_FEATURES, compare
from sayagain.speech.sound import Sound
from sayagain.turn import Turn

# Log odds of a repeat at even prior odds, from `python -m training.one_word`.
SLOPE, INTERCEPT = 24.7, -10.3
ONE_WORD_SECONDS = 0.8
_FIT = list(SOUND_FEATURES).index("sound_fit")


def repeat_by_sound(
    detector: Detector, sound: Sound, earlier: Sequence[Sound | None], prior: float
) -> tuple[float, int | None]:
    """The probability of a repeat, and of which earlier turn, if one stands out.

    The detector gets no prompts: that the bot has moved on speaks against a repeat, and yet only
    then does the grammar matter. It also doubts a short match, which in its training calls is
    mostly "yes" or "no". So a one-word turn gets Kitaoka's sigmoid of the mean agreement too.
    """
    verdict = detector.detect(Turn(sound=sound), [Turn(sound=past) for past in earlier])
    best = verdict.probability, verdict.repeats
    for number, past in enumerate(earlier):
        if past and min(past.speech_seconds, sound.speech_seconds) <= ONE_WORD_SECONDS:
            odds = SLOPE * agreement(past, sound) + INTERCEPT + log_odds(prior)
            if (probability := round(sigmoid(odds), 4)) >= best[0]:
                best = probability, number
    return best


def agreement(earlier: Sound, later: Sound) -> float:
    """The best match's score, as a share of what the shorter turn could reach."""
    fit = compare(earlier, later).features[_FIT]
    return 0.0 if math.isnan(fit) else fit
