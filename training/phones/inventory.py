"""The phones that the net tells apart, and the nearest of them to other languages' sounds."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

_IPA = {
    "SIL": "", "AA": "ɑɒa", "AE": "æ", "AH": "ʌəɐɤ", "AO": "ɔ", "AW": "", "AY": "", "B": "bβ",
    "CH": "ʧ", "D": "dɖɟ", "DH": "ð", "EH": "ɛ", "ER": "ɜɚøœ", "EY": "e", "F": "fɸ", "G": "ɡgɣ",
    "HH": "hɦxχħ", "IH": "ɪɨɯᵻʏ", "IY": "iy", "JH": "ʤ", "K": "kqc", "L": "lɫɭʎ", "M": "m",
    "N": "nɲɳ", "NG": "ŋ", "OW": "o", "OY": "", "P": "p", "R": "rɹɾʁʀɻ", "S": "s", "SH": "ʃɕʂç",
    "T": "tʈ", "TH": "θ", "UH": "ʊɵʉ", "UW": "u", "V": "vʋ", "W": "wɥ", "Y": "jʝ", "Z": "z",
    "ZH": "ʒʑʐ",
}  # fmt: skip
PHONES = tuple(_IPA)
_NEAREST = {symbol: phone for phone, symbols in _IPA.items() for symbol in symbols}
_PAIRS = {
    "aɪ": "AY", "aʊ": "AW", "ɔɪ": "OY", "eɪ": "EY", "oʊ": "OW", "əʊ": "OW",
    "tʃ": "CH", "tɕ": "CH", "dʒ": "JH", "dʑ": "JH",
}  # fmt: skip

# A frame's label is 3 * phone + the third of the phone that it lies in.
STATES = 3
UNLABELLED = -100


class Clip(Struct):
    """Labelled speech. `voices` holds the recording, then the same at other pitches."""

    source: str
    voices: list[NDArray[np.int16]]
    labels: NDArray[np.int16]


def nearest_phones(ipa: str) -> list[str]:
    """The phones for one IPA segment. Stress, length and other marks are dropped."""
    for pair, phone in _PAIRS.items():
        if pair in ipa:
            return [phone]
    return [_NEAREST[symbol] for symbol in ipa if symbol in _NEAREST]
