"""El Hassani's descriptors: the root that the HMM chooses for each token in its sentence."""

import numpy as np

from torchtext_som.arabic.normalize import fold
from torchtext_som.terms.arabic import ArabicWords
from torchtext_som.terms.counts import Counts, count_ids
from torchtext_som.terms.tokens import Tokens


class ArabicRoots(ArabicWords):
    """Each token counts once for its root. A word with no root, such as a name, is its own term."""

    def count(self, tokens: Tokens) -> Counts:
        from torchtext_som.arabic.analyser import analyser

        # Stop words are context for their neighbours, so they go only after the choice.
        states = analyser().states(tokens.words)
        chosen = analyser().choose(states, tokens.ids, tokens.sentences)
        is_used = np.bincount(chosen, minlength=len(states.word)) > 0
        kept = np.flatnonzero(is_used & self.is_content(tokens.words).take(states.word))
        columns = np.full(len(is_used), -1, np.int32)
        columns[kept] = np.arange(len(kept))
        states = states.take(kept)

        roots, words = analyser().roots, fold(tokens.words)
        pairs = zip(states.root.tolist(), states.word.tolist(), strict=True)
        terms = [roots[root] or words[word] for root, word in pairs]
        counts = count_ids(chosen, tokens.documents, terms, columns)
        return counts.regroup(
            np.arange(len(kept)), terms, self._worth(analyser().dependence(states))
        )

    def _worth(self, dependence: np.ndarray) -> np.ndarray | None:
        return None

    def resources(self) -> dict[str, str]:
        from torchtext_som.arabic import lexicon

        return lexicon.resources()


class ArabicFuzzy(ArabicRoots):
    """The fuzzy term frequency: a token counts R = 1 / (1 + n) for its root, where n is the number
    of letters that its pattern puts before or between the root's."""

    def _worth(self, dependence: np.ndarray) -> np.ndarray | None:
        return dependence
