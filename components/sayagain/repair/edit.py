"""How a caller says what to change in a value. A kind of value then works out the result."""

from typing import Any, NamedTuple

from msgspec import Struct

from sayagain.text.caches import word_cache
from sayagain.text.language import cues
from sayagain.text.terms import terms
from sayagain.text.tokens import located

PARTS = (
    *("given_name", "surname", "day", "month", "year", "cents"),
    *("letters", "digits", "first_half", "second_half"),
)
_OPERATIONS = ("having", "lacking", "missing", "only")
_SIDES = ("start", "end")
_ANCHORS = ("after", "before", "between")
# Each of these alone shows that the caller is talking about a value, and not just saying one.
_TELLING = {"negate", "rather", "spelled", "fine", *_OPERATIONS}
# These occur in values too: "Isle of Man", "West End", "Doris Day".
_COMMON = {"glue", "within", "both", "article", "symbol", *_SIDES, *_ANCHORS, *PARTS}
_AFTER_A_VALUE = ("last", "negate", "rather", "having")
# A correction is short. A longer turn is read as a plain value or as talk.
_MOST_WORDS = 40


class Edit(Struct, frozen=True, kw_only=True):
    """Every text is in the caller's words. With only `new`, the edit is a value, or part of one.

    operation  `having` ("with a K"), `lacking` ("no E"), `missing` ("you missed a four") or
               `only` ("only one T"); else `new` takes the place of something.
    side, nth  "The last digit" has the side `end`, and "the third letter" has `nth` 3.
    part       A named part, one of PARTS.
    beside     Other words of the turn: the value said again, or the word that the edit is in.
    """

    new: str = ""
    old: str = ""
    operation: str | None = None
    side: str | None = None
    nth: int | None = None
    after: str = ""
    before: str = ""
    part: str | None = None
    beside: str = ""

    @property
    def is_plain(self) -> bool:
        return self == Edit(new=self.new)


class _Stretch(NamedTuple):
    """A cue, or else one word of the caller's own."""

    cues: set[str]
    start: int
    end: int
    words: int


@word_cache(4096)
def read_edit(text: str, language: str) -> Edit:
    stretches = _stretches(text, language)
    counts = _counts_letters(text, language)
    if not (counts or _is_about_a_value(stretches)):
        return Edit(new=text)
    fields: dict[str, Any] = {"operation": "only"} if counts else {}
    # Each run of the caller's own words, with the cue before it.
    runs: list[tuple[str | None, str]] = []
    cue, words = None, []
    for stretch in (*stretches, None):
        name = _cue_of(stretch, fields, bool(words), stretches) if stretch else "last"
        if name is None and stretch:
            words.append(stretch)
            continue
        run = _run(text, words, whole=name in _AFTER_A_VALUE and "side" not in fields)
        if name == "symbol" and "nth" not in fields and (count := _number(run, language)):
            # "The last three digits" needs no count, since the new digits show how many.
            fields.update({} if "side" in fields else {"nth": count})
        elif run and name != "fine" and not (name == "glue" and _number(run, language)):
            runs.append((cue, run))
        cue, words = (cue if name == "glue" and not run else name), []
        if name in _OPERATIONS and cue != "negate":
            fields.setdefault("operation", name)
        elif name in _SIDES:
            fields["side"] = name
        elif name in PARTS and not ("side" in fields and name in ("letters", "digits")):
            fields.setdefault("part", name)
        elif name == "fine" and not runs:
            fields.pop("part", None)
    return _assembled(runs, fields)


def _counts_letters(text: str, language: str) -> bool:
    """Whether the text opens like "two Ns"."""
    found = terms(text, language)
    counted = len(found) > 1 and found[0].text in ("1", "2", "3") and found[1].gap == " "
    return counted and len(found[1].text) == 2 and found[1].written[1] == "s"


def _stretches(text: str, language: str) -> list[_Stretch]:
    found = located(text)
    words, table = [token.text for token in found], cues(language, "edits")
    stretches: list[_Stretch] = []
    position = 0
    while position < len(found) <= _MOST_WORDS:
        names, following = table.at(words, position)
        start, end = found[position].start, found[following - 1].end
        if not stands_alone(text, start, end):
            names, following, end = set(), position + 1, found[position].end
        stretches.append(_Stretch(names, start, end, following - position))
        position = following
    return stretches


def stands_alone(text: str, start: int, end: int) -> bool:
    """False for the "no" of "no.reply@example.org" or "M4NO"."""
    before, after = text[max(0, start - 2) : start][::-1], text[end : end + 2]
    return not any(
        (side[:1].isdecimal() and text[start].isascii())
        or (side[:1] in (".", "@", "_", "-") and side[1:].isalnum())
        for side in (before, after)
    )


def _is_about_a_value(stretches: list[_Stretch]) -> bool:
    names = set().union(*(stretch.cues for stretch in stretches))
    if names & _TELLING:
        return True
    placed = [stretch for stretch in stretches if stretch.cues & {*_SIDES, *PARTS, "symbol"}]
    if not placed or all(stretch.cues for stretch in stretches):
        return False
    opens = placed[0] is stretches[0] and bool(placed[0].cues & {"end", *PARTS})
    return opens or "glue" in names or len(placed) > 1 or placed[0].words > 1


def _cue_of(
    stretch: _Stretch, fields: dict[str, Any], in_run: bool, stretches: list[_Stretch]
) -> str | None:
    """The cue that ends the run of words before it, if this stretch is one."""
    names = stretch.cues
    if "negate" in names:
        return "negate"
    if names - _COMMON:
        return min(names - _COMMON)
    if names & {"both"}:
        opened = any("between" in earlier.cues for earlier in stretches[: stretches.index(stretch)])
        return "before" if opened else None
    if "glue" in names:
        # After "the last three", it ends the count. Elsewhere it may be part of a value.
        counted = in_run and "side" in fields and stretch is not stretches[-1]
        return "glue" if counted or not in_run else None
    if "within" in names:
        about_symbols = "operation" in fields or "side" in fields
        return "within" if about_symbols and stretch is not stretches[-1] else None
    return min(names - {"article"}, default=None)


def _run(text: str, words: list[_Stretch], whole: bool) -> str:
    """Kept `whole`, a last word that looks like glue may be a letter: "K E S T L E are"."""
    while words and not whole and "glue" in words[-1].cues:
        words = words[:-1]
    if len(words) in (2, 4) and "article" in words[0].cues and text[words[0].start].islower():
        words = words[1:]  # "A B" or "a B for bravo".
    if not words:
        return ""
    # A currency sign belongs to its number.
    start = words[0].start - (text[words[0].start - 1 : words[0].start] in ("$", "£", "€"))
    return text[start : words[-1].end]


def _number(run: str, language: str) -> int | None:
    found = terms(run, language)
    short = len(found) == 1 or (len(found) == 2 and not found[1].gap)
    return int(found[0].text) if short and found[0].is_number and len(found[0].text) < 3 else None


def _assembled(runs: list[tuple[str | None, str]], fields: dict[str, Any]) -> Edit:
    roles = {"negate": "old", "between": "after", "after": "after", "before": "before"}
    own = []
    for cue, run in runs:
        if cue in roles:
            fields.setdefault(roles[cue], run)
        elif cue == "within":
            fields.setdefault("beside", run)
        else:
            own.append((cue, run))
    if len(own) > 1:
        # In "Carey with a K" and "five hundred, I mean two hundred", the last run is the news.
        news = next((n for n, (cue, _) in enumerate(own) if cue in _OPERATIONS), len(own) - 1)
        other = own[0 if news else 1][1]
        fields.setdefault("old" if own[news][0] == "rather" else "beside", other)
        own = [own[news]]
    return Edit(new=own[0][1] if own else "", **fields)
