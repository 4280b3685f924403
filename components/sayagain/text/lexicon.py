"""Which words of a language are content, and what the others do."""

import enum
from functools import lru_cache

from sayagain.text.language import language_of, listed_languages
from sayagain.text.tokens import base_language, tokens


class Role(enum.IntEnum):
    # Zero, so that a word's role is true if the word says anything.
    FUNCTION = 0
    CONTENT = 1
    STEERING = 2
    INDIFFERENT = 3
    YES = 4
    NO = 5


class Lexicon:
    """The word lists of one language. Without lists, every word but yes and no is content."""

    def __init__(self, language: str) -> None:
        self.known = language in listed_languages()
        lists = language_of(language).words
        self.no = lists["no"].split()[0]
        self.trouble = frozenset(tokens(lists.get("trouble", "")))
        self._roles = {
            word: role for role in Role for word in tokens(lists.get(role.name.lower(), ""))
        }

    def role(self, word: str) -> Role:
        if word in self._roles:
            return self._roles[word]
        # Japanese writes its particles and endings in hiragana.
        if "ぁ" <= word[0] <= "ゖ" and (len(word) <= 3 or word.endswith(("です", "ます"))):
            return Role.FUNCTION
        return Role.CONTENT


@lru_cache(maxsize=64)
def lexicon(language: str) -> Lexicon:
    return Lexicon(base_language(language))


def opening(roles: list[Role]) -> Role | None:
    """YES or NO if one comes before any content, as in "oh no, Austin"."""
    for role in roles:
        if role is Role.YES or role is Role.NO:
            return role
        if role is Role.CONTENT:
            break
    return None
