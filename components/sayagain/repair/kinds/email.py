"""An e-mail address, said in words, spelled, or both."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from sayagain.repair.edit import Edit
from sayagain.repair.kinds.spelled import Spelled
from sayagain.repair.splices import Weighted, edit_words
from sayagain.repair.symbols import (
    DIGITS,
    LETTERS,
    SIGNS,
    Manner,
    Option,
    Options,
    is_spelled,
    spellings,
)
from sayagain.text.language import first_entry, language_of


class Email(Spelled):
    name = "email"
    alphabet = LETTERS + DIGITS + SIGNS
    any_value = r"[a-z0-9][a-z0-9._+-]*@([a-z0-9-]+\.)+[a-z]{2,}"
    other_tack = "spell"

    def hear(self, text: str) -> tuple[Options, ...]:
        """A word in an address is mostly itself, though it be "mike" or "bee"."""
        heard = super().hear(text)
        return heard if is_spelled(text, self.language) else tuple(map(_as_word_first, heard))

    def canonical(self, symbols: str) -> str:
        return symbols

    def is_part(self, text: str) -> bool:
        return any(options[0].symbols in ("@", ".") for options in self.hear(text))

    def edited(self, base: str, edit: Edit) -> Weighted:
        base = self.read(base) or base.lower()
        new = next(iter(spellings(self.hear(edit.new))), "")
        if edit.operation or edit.old or len(new) < 3:
            domain = base[base.find("@") :]
            results = super().edited(base, edit).items()
            return {each: fit if each.endswith(domain) else fit / 5 for each, fit in results}
        if "@" in new[1:] and edit.is_plain:
            return {}
        # "Dot org" is about a word that follows a dot, which is mostly the last.
        side = edit.side or ("end" if new[0] in ".@" else None)
        results = edit_words(base, replace(edit, new=new.lstrip(".@"), side=side), self.language)
        return {each: fit for each, fit in results.items() if self.is_whole(each)}

    def spoken(self, written: str, rivals: Collection[str] = ()) -> str:
        """The part before the @ is spelled if a rival differs in it."""
        names = language_of(self.language).symbols
        local, at, domain = written.partition("@")
        in_doubt = any(not rival.startswith(f"{local}@") for rival in rivals)
        parts = [*(local.upper() if in_doubt else re.split(r"([._+-])", local)), at]
        parts += re.split(r"([.-])", domain)
        return " ".join(
            first_entry(names[p]) if p in SIGNS and p in names else p for p in parts if p
        )


def _as_word_first(options: Options) -> Options:
    words = [option for option in options if len(option.symbols) > 2 and option.symbols.isalpha()]
    if not words or options[0].symbols in SIGNS:
        return options
    others = [
        option._replace(weight=option.weight * 0.3) for option in options if option is not words[0]
    ]
    return (Option(words[0].symbols, 0.7, Manner.WRITTEN), *others)
