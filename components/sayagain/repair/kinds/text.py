"""Words with no form of their own, such as a street or a reason. They are compared by sound."""

from collections.abc import Sequence

import numpy as np

from sayagain.align.strings import likeness_table
from sayagain.detect.file import shipped_scores
from sayagain.repair.edit import Edit
from sayagain.repair.kinds.kind import Kind, Table, Versions, by_age, wording
from sayagain.repair.kinds.name import Name, with_spelled_words
from sayagain.repair.splices import Weighted, edit_words
from sayagain.text.phrase import phrase

_RIVALS = 5
# How fast the support of a hypothesis for another falls as they sound less alike.
_SHARPNESS = 4.0
_UNRELATED = 0.01


class Text(Kind):
    name = model = "text"
    takes_any_words = True

    def read(self, text: str) -> str | None:
        return text if phrase(text, self.language).gist.content else None

    def key(self, text: str) -> str:
        return wording(text, self.language)

    def edited(self, base: str, edit: Edit) -> Weighted:
        if edit.operation or (len(edit.new) == 1 and edit.new.isalpha()):
            return Name(self.language).edited(base, edit)
        results: Weighted = {}
        for in_words, weight in with_spelled_words(edit, self.language):
            for result, fit in edit_words(base, in_words, self.language).items():
                results[result] = results.get(result, 0.0) + weight * fit
        return results

    def candidates(self, attempts: Sequence[Versions]) -> list[str]:
        texts = [version.text for versions in attempts for version in versions[:_RIVALS]]
        distinct = {self.key(text): text for text in reversed(texts) if self.read(text)}
        return list(distinct.values())

    def features(self, attempts: Sequence[Versions], candidates: Sequence[str]) -> Table:
        heard = [(n, version) for n, each in enumerate(attempts) for version in each[:_RIVALS]]
        texts = [*candidates, *(version.text for _, version in heard)]
        keys = [self.key(text) for text in texts]
        sounds = {
            key: phrase(text, self.language).gist.phones
            for key, text in zip(keys, texts, strict=True)
        }
        rows = [list(sounds).index(key) for key in keys]
        likeness = likeness_table(list(sounds.values()), shipped_scores())
        # Halved, since hearing the very words says more than hearing words that sound the same.
        agreement = np.exp(_SHARPNESS * (likeness - 1)) / 2
        np.fill_diagonal(agreement, 1)
        weights = np.zeros((len(sounds), len(attempts)))
        for row, (attempt, version) in zip(rows[len(candidates) :], heard, strict=True):
            weights[row, attempt] += version.weight
        own = rows[: len(candidates)]
        lengths = [len(phrase(text, self.language).gist.content) for text in candidates]
        support = np.log1p(agreement[own] @ weights / _UNRELATED)
        return np.column_stack([*by_age(support), weights[own, 0] > 0, np.log1p(lengths)])
