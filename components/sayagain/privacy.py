"""Whether a turn holds something secret or private. Nothing here keeps a caller's words."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from sayagain.repair.field import Fields, Privacy, privacy_named
from sayagain.text.language import cues
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.numbers import numerals
from sayagain.text.tokens import tokens
from sayagain.turn import Prompt

# Shorter numbers are as likely to be a count or a day.
LEAST_DIGITS = 3
_CARD_DIGITS = range(13, 20)
_USUAL_CARD = re.compile(r"3[47]\d{13}|[2-6]\d{15}")
# How many words may stand between a secret's name and its value: "the PIN for my new card is".
_REACH = 6
_SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s|$)|[。？！\n]|$)", re.DOTALL)
_QUESTION_MARKS = ("?", "？")
_SSML = re.compile(r"<[^<>]*>")
_AMOUNT = re.compile(r"[$£€] ?\d[\d.,]*|(?<![\d.,])\d[\d.,]{0,15} ?[$£€]")
# A secret may be of these kinds, so they do not show that a question is about something else.
_SECRETS_KINDS = {None, "code", "number", "text"}
_SILENCE = Prompt()
_TO_LETTERS = bytes([ord(c.lower()) if c.isalpha() else 32 for c in map(chr, range(128))]) * 2
_DIGIT = re.compile(r"\d")
_SHORTEST_COMPOUND, _LONG_WORD = 7, 12
_DOUBLED = dict(zip("0123456789", (0, 2, 4, 6, 8, 1, 3, 5, 7, 9), strict=True))


class Disclosure(NamedTuple):
    """The words of a text that give a value away. A run of numbers is one word of digits."""

    privacy: Privacy
    words: list[str]


def privacy_of(
    fields: Fields, prompt: Prompt | None, texts: Iterable[str], language: str
) -> Privacy:
    """The level of one caller turn, whose hypotheses are `texts`."""
    if prompt and fields.is_exempt(prompt.asks):
        return Privacy.OPEN
    texts, prompt = list(texts), prompt or _SILENCE
    levels = [fields[slot].privacy for slot in (prompt.asks, *prompt.values) if slot]
    if _may_disclose([prompt.text], language):
        levels.append(privacy_asked(fields, prompt, texts, language))
        levels += [each.privacy for each in disclosed_by_bot(fields, prompt, language)]
    levels += [each.privacy for each in disclosed(texts, language)]
    return max(levels, default=Privacy.OPEN)


def privacy_asked(
    fields: Fields, prompt: Prompt | None, texts: list[str], language: str
) -> Privacy:
    """The level of what the bot asked for, by its slot and its question."""
    if prompt is None or fields.is_exempt(prompt.asks):
        return Privacy.OPEN
    field = fields[prompt.asks or ""]
    names, said = cues(language, "privacy"), tokens(prompt.text)
    if field.privacy is Privacy.SECRET or not (mentioned := names.within(said)):
        return field.privacy
    heard = [spoken_words(text, language) for text in texts]
    if any(heard) and not content_of([w for words in heard for w in words], language) - {*said}:
        # "Yes" to "Do you know your PIN?", or a choice from a menu that names one.
        return field.privacy
    asking = tokens(_asking_part(prompt.text))
    named = names.within(asking)
    kinds = {field.kind, *cues(language, "kinds").within(asking)}
    # "We have sent you a code. Could you read it out?"
    words = lexicon(language)
    is_bare = all(words.role(each) is Role.FUNCTION or each in words.trouble for each in asking)
    refers_back = is_bare or any(map(_has_number, heard))
    if not named and refers_back and kinds <= _SECRETS_KINDS:
        named = mentioned
    return max(field.privacy, privacy_named(named))


def disclosed(texts: list[str], language: str) -> list[Disclosure]:
    """What the texts give away unasked: "my PIN is 4821", or a card number."""
    found: list[Disclosure] = []
    for text in texts if _may_disclose(texts, language) else ():
        found += _named_values(spoken_words(_AMOUNT.sub(" ", text), language), language)
        found += [Disclosure(Privacy.SECRET, [card]) for card in _card_numbers(text, language)]
    return found


def disclosed_by_bot(fields: Fields, prompt: Prompt, language: str) -> list[Disclosure]:
    """What the bot's own words give away, where a log does not list what it read back."""
    if any(map(fields.is_exempt, (prompt.asks, *prompt.values))):
        return []
    found = disclosed(sentences(prompt.text), language)
    # A bot says much about a secret ("Your PIN is on its way"), so only a number counts.
    return [each for each in found if _has_number(each.words)]


def spoken_words(text: str, language: str) -> list[str]:
    """A text's words, with each run of numbers as one word of digits, however it was grouped."""
    known = numerals(language)
    words: list[str] = []
    for word in tokens(_SSML.sub(" ", text).replace(":", " ")):
        if word.isdecimal():
            words.append(word if word.isascii() else "".join([str(int(each)) for each in word]))
        elif len(word) < _SHORTEST_COMPOUND or word in known.first_words:
            words.append(word)
        else:
            words += known.parts(word) or [word]
    return known.as_digits(words)


def sentences(text: str) -> list[str]:
    return [part for each in _SENTENCE.findall(_SSML.sub(" ", text)) if (part := each.strip())]


def content_of(words: Iterable[str], language: str) -> set[str]:
    role = lexicon(language).role
    return {word for word in words if role(word) is Role.CONTENT}


def _has_number(words: list[str]) -> bool:
    return sum([len(word) for word in words if word.isdecimal()]) >= LEAST_DIGITS


def _asking_part(text: str) -> str:
    """From the last question on, or else the last sentence."""
    parts = sentences(text)
    questions = [n for n, each in enumerate(parts) if each.endswith(_QUESTION_MARKS)]
    return " ".join(parts[questions[-1] if questions else -1 :])


def _named_values(words: list[str], language: str) -> Iterator[Disclosure]:
    names = cues(language, "privacy")
    for start in range(len(words)):
        lists, end = names.at(words, start)
        if lists:
            level = privacy_named(lists)
            after = _value_after(words[end : end + 3 * _REACH], level, language)
            if value := after or _value_before(words[max(0, start - 3) : start], language):
                yield Disclosure(level, value)


def _value_after(words: list[str], level: Privacy, language: str) -> list[str]:
    """The value in the words that follow a name. "My PIN is blocked" has none."""
    telling, money = cues(language, "telling"), cues(language, "money")
    for position, word in enumerate(words[: _REACH + 1]):
        rest = words[position:]
        if word.isdecimal():
            is_amount = len(rest) > 1 and money.at(rest, 1)[0]
            if not is_amount and (level is Privacy.PRIVATE or _has_number(rest)):
                return rest
        elif "copula" in (found := telling.at(rest, 0))[0] and position <= _REACH // 2:
            rest = rest[found[1] :]
            content = content_of(rest, language)
            first = next((n for n, each in enumerate(rest) if each in content), None)
            is_word = first is not None and not rest[first].isdecimal()
            if is_word and "state" not in telling.at(rest, first or 0)[0]:
                return rest
    return []


def _value_before(words: list[str], language: str) -> list[str]:
    """The value in "4821 is my", which comes before a name."""
    for position in range(1, len(words)):
        lists, end = cues(language, "telling").at(words, position)
        if "copula" in lists and not content_of(words[end:], language):
            return list(content_of(words[position - 1 : position], language))
    return []


def _may_disclose(texts: list[str], language: str) -> bool:
    """A cheap test that spares nearly every turn a closer reading."""
    text = " ".join(texts)
    if text.isascii() and "2" not in text:
        # Several times faster than `tokens`, which the name "2FA" needs.
        words = text.encode().translate(_TO_LETTERS, b"'").decode().split()
    else:
        words = tokens(text)
    if cues(language, "privacy").within(words):
        return True
    if max(map(len, texts), default=0) < _CARD_DIGITS.start:
        return False
    known = numerals(language)
    has_number = not known.first_words.isdisjoint(words) or _DIGIT.search(text)
    # A long word may be several numbers' names in one.
    return bool(has_number or max(map(len, words), default=0) > _LONG_WORD) and any(
        _most_digits(each, language) >= _CARD_DIGITS.start for each in texts
    )


def _most_digits(text: str, language: str) -> int:
    named = numerals(language).first_words
    # A name gives at most four digits, as "thousand" and "triple" do with the word beside them.
    return sum(
        [
            len(word) if word.isdecimal() else 4 * (word in named or len(word) > _LONG_WORD)
            for word in tokens(text)
        ]
    )


def _card_numbers(text: str, language: str) -> list[str]:
    """Numbers that pass the Luhn check, also with other words between their groups."""
    groups = [word for word in spoken_words(text, language) if word.isdecimal()]
    digits = "".join(groups)
    numbers = [digits, *groups]
    # Among other numbers, such as an expiry date, only the commonest form is looked for.
    for start in accumulate(map(len, groups), initial=0):
        if usual := _USUAL_CARD.match(digits, start):
            numbers.append(usual[0])
    # No card begins with a zero, and many phone numbers do.
    return [n for n in numbers if len(n) in _CARD_DIGITS and n[0] != "0" and _passes_luhn(n)]


def _passes_luhn(digits: str) -> bool:
    total = sum(map(int, digits[-1::-2])) + sum([_DOUBLED[digit] for digit in digits[-2::-2]])
    return total % 10 == 0
