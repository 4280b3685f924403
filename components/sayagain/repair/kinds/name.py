"""A person's name: said, spelled, or both."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from sayagain.align.strings import joined, likeness
from sayagain.detect.file import shipped_scores
from sayagain.repair.edit import Edit
from sayagain.repair.kinds.kind import Table, Versions, by_age
from sayagain.repair.kinds.spelled import Spelled
from sayagain.repair.respelling import edit_symbols
from sayagain.repair.spelling import letters_in, plausibility, spelled_words, with_accents
from sayagain.repair.splices import Weighted, edit_words
from sayagain.repair.symbols import (
    LETTERS,
    Manner,
    Option,
    Options,
    is_spelled,
    likeliest,
    read_symbols,
)
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.pronounce import dictionary, pronounce
from sayagain.text.tokens import base_language
from sayagain.text.word import log_frequency
from sayagain.text.words import mentions

_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_MOST_WORDS, _MOST_LETTERS = 5, 3
_SPACE = (Option(" ", 1.0, Manner.SURE),)
_UNSAID_SPACE = (Option("", 0.97), Option(" ", 0.03, Manner.SURE))
# How much likelier a respelling is if the turn also says it.
_SAID_TOO = 30.0
_RAREST = -18.0
_MOST_CROSSED = 12


class Name(Spelled):
    name = model = "name"
    alphabet = LETTERS + " "
    any_value = "[a-z]+( [a-z]+)*"
    other_tack = "spell"
    takes_any_words = True

    def hear(self, text: str) -> tuple[Options, ...]:
        letters = letters_in(text, self.language)
        if letters:
            heard, gap = read_symbols(letters, self.language, LETTERS), _UNSAID_SPACE
        else:
            words = self.symbols(" ".join(_WORD.findall(text))).split()
            heard, gap = tuple((Option(word, 1.0, Manner.WRITTEN),) for word in words), _SPACE
        return tuple(each for options in heard for each in (gap, options))[1:]

    def canonical(self, symbols: str) -> str:
        return symbols.title()

    def is_canonical(self, text: str) -> bool:
        return super().is_canonical(text) and not is_spelled(text, self.language)

    def key(self, text: str) -> str:
        return super().key(text).replace(" ", "").lower()

    def is_part(self, text: str) -> bool:
        words = _WORD.findall(text)
        if letters_in(text, self.language):
            return True
        roles = [lexicon(self.language).role(word.casefold()) for word in words]
        return 0 < len(words) <= _MOST_WORDS and 2 * roles.count(Role.CONTENT) >= len(roles)

    def is_spelled_out(self, text: str) -> bool:
        return is_spelled(text, self.language)

    def clarity(self, text: str) -> float:
        return 1.0

    def is_mentioned(self, value: str, text: str) -> bool:
        """A bot may use the first name of a full one, or the last."""
        words = [word for word in value.split() if len(word) > 2 and word in text]
        return any(mentions(text, part, self.language) for part in (value, *words))

    def edited(self, base: str, edit: Edit) -> Weighted:
        if is_about_letters(edit, self.language):
            return self._respelled(base, edit)
        results: Weighted = {}
        for in_words, weight in with_spelled_words(edit, self.language):
            if edit.is_plain and len(in_words.new.split()) >= len(base.split()):
                continue
            for result, fit in edit_words(base, in_words, self.language).items():
                if value := self.read(result):
                    results[value] = results.get(value, 0.0) + weight * fit
        return results

    def _respelled(self, base: str, edit: Edit) -> Weighted:
        """In "Smith with an I", the recogniser may have got the name right this time."""
        symbols = self.symbols(base)
        again = edit_words(base, Edit(new=edit.beside), self.language) if edit.beside else {}
        said = self.symbols(max(again, key=again.__getitem__, default=base))
        results = self._with_letters(symbols, edit)
        if said in results:
            results[said] *= _SAID_TOO
        elif said != symbols:
            results |= self._with_letters(said, edit)
            letters = likeliest(read_symbols(edit.new, self.language, LETTERS))
            if edit.operation != "lacking" and letters in said:
                results[said] = _SAID_TOO
        return {
            self.canonical(each): fit * plausibility(each, symbols)
            for each, fit in results.items()
            if self.is_whole(each)
        }

    def _with_letters(self, symbols: str, edit: Edit) -> Weighted:
        """A bare letter is put in. If the name has it, the "no" before it meant "without"."""
        operations = [edit.operation]
        if not (edit.operation or edit.unit or edit.old):
            is_there = len(edit.new) == 1 and edit.new.lower() in symbols
            operations = ["having", *["lacking"] * is_there]
        results: Weighted = {}
        for operation in operations:
            variant = replace(edit, operation=operation)
            found = edit_symbols(symbols, variant, self.language, self.alphabet)
            favour = 2 if operation == "lacking" else 1
            results |= {each: favour * fit for each, fit in found.items()}
        return results

    def candidates(self, attempts: Sequence[Versions]) -> list[str]:
        """Also what the spelling alone gives, and each first word heard with each last one."""
        spelled = [each for each in attempts if letters_in(each[0].text, self.language)]
        alone = super().candidates(spelled) if 0 < len(spelled) < len(attempts) else []
        found = super().candidates(attempts)
        said = [self.read(v.text) for each in attempts if each not in spelled for v in each[:4]]
        split = [words for name in alone[:4] for words in _splits(name)]
        names = [name.split() for name in (*filter(None, said), *split, *found[:4])]
        firsts = dict.fromkeys(words[0] for words in names if len(words) <= 2)
        lasts = dict.fromkeys(words[1] for words in names if len(words) == 2)
        crossed = [f"{first} {last}" for first in firsts for last in lasts]
        if len(crossed) > _MOST_CROSSED:
            fits = self.log_ratios(attempts, [each.lower() for each in crossed]).sum(axis=1)
            crossed = [crossed[n] for n in np.argsort(-fits)[:_MOST_CROSSED]]
        return list(dict.fromkeys([*found, *filter(None, said), *alone[:2], *crossed]))

    def features(self, attempts: Sequence[Versions], candidates: Sequence[str]) -> Table:
        strings = [self.symbols(candidate) for candidate in candidates]
        logs = self.log_ratios(attempts, strings)
        spelled = np.array(
            [each[0].exact or bool(letters_in(each[0].text, self.language)) for each in attempts]
        )
        said = [each for each, letters in zip(attempts, spelled, strict=True) if not letters]
        heard: Weighted = {}
        for version in (version for versions in said for version in versions):
            for word in self.symbols(version.text).split():
                heard[word] = heard.get(word, 0.0) + version.weight / len(said)
        for versions, letters in zip(attempts, spelled, strict=True):
            # A word that was spelled without a hitch was heard, though it was never said.
            word = self.symbols(self.read(versions[0].text) or "")
            if letters and word in dictionary() and _is_letter_by_letter(versions[0].text):
                heard[word] = max(heard.get(word, 0.0), versions[0].weight)
        sounds = joined([self._phones(self.symbols(v.text)) for each in said for v in each[:2]])
        clean = {self.key(each[0].text) for each in attempts if _is_letter_by_letter(each[0].text)}
        longest = max((len(each[0].text.split()) for each in said), default=0)
        # What the letters would score if heard without fault, which would favour long names.
        perfect = np.array([len(symbols) * np.log(len(self.alphabet)) for symbols in strings])
        rows = [
            (
                *self._word_features(symbols.split(), heard),
                likeness(joined([self._phones(symbols)]), sounds, shipped_scores())[3]
                if said
                else 0,
                symbols.replace(" ", "") in clean,
                abs(len(symbols.split()) - longest) if said else 0,
            )
            for symbols in strings
        ]
        return np.column_stack(
            [*by_age(logs * ~spelled), (logs * spelled).sum(axis=1), perfect, rows]
        )

    def _word_features(self, words: list[str], heard: Weighted) -> tuple[float, ...]:
        """The words that were never heard, those of them that no dictionary has either, how
        surely the others were heard, and how rare they all are."""
        unheard = [word for word in words if word not in heard]
        rarity = 0.0
        if base_language(self.language) == "en":
            rarity = sum(max(_RAREST, log_frequency(word)) for word in words)
        return (
            len(unheard),
            sum(max(len(word), 4) for word in unheard if word not in dictionary() or len(word) < 3),
            sum(np.log(0.01 + heard[word]) for word in words if word in heard),
            rarity - (_RAREST * len(words) if rarity else 0),
        )

    def _phones(self, symbols: str) -> bytes:
        return b"".join([pronounce(word, self.language) for word in symbols.split()])

    def written(self, canonical: str, like: Collection[str] = ()) -> str:
        """With the accents, hyphens and capitals of the words as they were heard."""
        words = [word for text in like for word in _WORD.findall(text) if not word.isupper()]
        styled = {self.symbols(word): word[0].upper() + word[1:] for word in reversed(words)}
        return " ".join(
            styled.get(word.lower()) or with_accents(word, like, self.language)
            for word in canonical.split()
        )

    def shown(self, canonical: str, written: str) -> str:
        return self.written(canonical, [written])

    def spoken(self, written: str, rivals: Collection[str] = ()) -> str:
        """A word that a rival would sound just like is spelled too."""
        others = {word for rival in rivals for word in self.symbols(rival).split()}
        said = []
        for word in written.split():
            own = self.symbols(word)
            twins = (other != own and self._phones(other) == self._phones(own) for other in others)
            said.append(f"{word}, {' '.join(word.upper())}" if any(twins) else word)
        return " ".join(said)


def with_spelled_words(edit: Edit, language: str) -> Iterator[tuple[Edit, float]]:
    """The edit with any spelling in it made into a word, in each likely way."""
    words = spelled_words(edit.new, language)
    for word, weight in words.items():
        yield replace(edit, new=word.title(), operation=None), weight
    if not words:
        # "It starts with an H, Hill".
        letter, _, word = edit.new.partition(" ")
        names_it = not edit.is_plain and len(letter) == 1 and letter.lower() in word.lower()
        yield replace(edit, new=word, side=None) if names_it else edit, 1.0


def is_about_letters(edit: Edit, language: str) -> bool:
    """Whether the edit changes a letter or two, and not a whole word."""
    letters = likeliest(read_symbols(edit.new, language, LETTERS))
    if edit.operation == "having":
        return len(letters) <= _MOST_LETTERS
    is_short = 0 < len(letters) <= 2 and not _is_a_word(edit.new)
    return bool(edit.operation) or is_short or edit.unit == "letter"


def _splits(name: str) -> list[str]:
    """Spelled letters as two words, of which the dictionary has at least one."""
    letters, known = name.replace(" ", "").lower(), dictionary()
    halves = [(letters[:n], letters[n:]) for n in range(3, len(letters) - 2)]
    both = [pair for pair in halves if pair[0] in known and pair[1] in known]
    either = [pair for pair in halves if any(len(half) > 4 and half in known for half in pair)]
    return [" ".join(pair).title() for pair in (both or either)[:2]]


def _is_a_word(text: str) -> bool:
    return len(text) > 1 and text[1:].islower() and text[0].isupper() and " " not in text


def _is_letter_by_letter(text: str) -> bool:
    return len(text) > 4 and all(len(word) == 1 for word in re.findall(r"\w+", text))
