"""One line for each caller turn, as JSON or CSV."""

import csv
import io
from collections.abc import Sequence

import msgspec

from sayagain.call import Call
from sayagain.turn import Prompt
from sayagain.verdict import Verdict

# The byte order mark makes Excel read the file as UTF-8.
CSV_HEADER = ("call,turn,bot,asks,text,probability,zone,repeats,kind,advice,slot,value\r\n").encode(
    "utf-8-sig"
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")

_encode = msgspec.json.Encoder().encode


def json_lines(call: Call, verdicts: Sequence[Verdict]) -> bytes:
    start = b'{"call":%s,' % _encode(call.id)
    return b"".join([b"%s%s\n" % (start, _encode(verdict)[1:]) for verdict in verdicts])


def csv_lines(call: Call, verdicts: Sequence[Verdict]) -> bytes:
    lines = io.StringIO()
    writer = csv.writer(lines, quoting=csv.QUOTE_NONNUMERIC)
    for turn, verdict in zip(call.turns, verdicts, strict=True):
        bot = turn.bot or Prompt()
        candidates = verdict.values.get(verdict.slot or bot.asks or "")
        row = (
            *(call.id, verdict.turn, bot.text, bot.asks, turn.text),
            *(round(verdict.probability, 4), verdict.zone, verdict.repeats, verdict.kind),
            *(verdict.advice, verdict.slot, candidates[0].value if candidates else None),
        )
        writer.writerow([_inert(cell) if isinstance(cell, str) else cell for cell in row])
    return lines.getvalue().encode()


def _inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    text = text.replace("\0", "")
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
