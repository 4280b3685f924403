"""Codes with a public standard, which allows far fewer values than most patterns for them do."""

from functools import cache
from typing import NamedTuple

from sayagain.repair.pattern import Pattern


class Standard(NamedTuple):
    """A pattern that accepts all the `codes` and none of the `others` describes this standard."""

    expression: str
    codes: str
    others: str


_STANDARDS = (
    # British postcodes: Royal Mail's areas, and the letters that BS 7666 allows after them.
    Standard(
        "(A[BL]|B[ABDHLNRST]?|C[ABFHMORTVW]|D[ADEGHLNTY]|E[CHNX]?|F[KY]|G[LUY]?|H[ADGPRSUX]"
        "|I[GMPV]|JE|K[ATWY]|L[ADELNSU]?|M[EKL]?|N[EGNPRW]?|O[LX]|P[AEHLOR]|R[GHM]"
        "|S[AEGKLMNOPRSTWY]?|T[ADFNQRSW]|UB|W[ACDFNRSV]?|YO|ZE)"
        "[0-9][0-9A-HJKMNPR-Y]? [0-9][ABD-HJLNP-UW-Z]{2}",
        codes="m11ae b338th cr26xh dn551pt",
        others="abc12de ab123cde ab1234 1234ab a1bc a1bcd",
    ),
    # Canadian postal codes.
    Standard(
        "[A-CEGHJ-NPR-TVXY][0-9][A-CEGHJ-NPR-TV-Z] [0-9][A-CEGHJ-NPR-TV-Z][0-9]",
        codes="k1a0b1 v6z2h7",
        others="ab1c2d a12345 a1b2cd a1bc23 a1b2",
    ),
)


def standard_for(pattern: Pattern) -> Pattern | None:
    for expression, codes, others in _STANDARDS:
        accepts = pattern.accepts
        if all(map(accepts, codes.split())) and not any(map(accepts, others.split())):
            return _compiled(expression, pattern.alphabet)
    return None


@cache
def _compiled(expression: str, alphabet: str) -> Pattern:
    pattern = Pattern(expression, alphabet)
    pattern.share_by_beginnings()
    return pattern
