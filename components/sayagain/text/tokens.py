"""Text to lower-case tokens, in any script."""

import re
import unicodedata

_HAN, _HIRAGANA, _KATAKANA = "\u3400-\u9fff々", "ぁ-ゖ", "ァ-ヺー"
# `\w` leaves out the vowel signs of Arabic, Hebrew, Thai and the Indic scripts.
_SIGNS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e"
# Chinese and Japanese have no spaces: a token is one ideograph or one run of kana.
_TOKEN = re.compile(
    rf"\d+|[{_HAN}]|[{_HIRAGANA}]+|[{_KATAKANA}]+"
    rf"|(?:[^\W\d_{_HAN}{_HIRAGANA}{_KATAKANA}]|[{_SIGNS}])+"
)
_APOSTROPHES = re.compile("['’ʼ]")
_CLOCK = re.compile(r"\b0?(\d{1,2}):(?:00|(\d\d))(?!\d)")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|ème|eme)\b")


def tokens(text: str) -> list[str]:
    """Words and digit groups, without punctuation. "07:00" gives 7, and "21st" gives 21."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if ":" in text:
        text = _CLOCK.sub(r"\1 \2", text)
    return _TOKEN.findall(_ORDINAL.sub("", _APOSTROPHES.sub("", text)))


def base_language(tag: str) -> str:
    """The language of a tag such as "en-GB" or "pt_BR"."""
    return tag.replace("_", "-").partition("-")[0].lower()
