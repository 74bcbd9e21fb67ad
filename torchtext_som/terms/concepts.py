"""WordNet concepts: words become synsets, so that "car" and "automobile" are one term."""

from dataclasses import KW_ONLY

import numpy as np
from scipy import sparse

from torchtext_som import wordnet
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import AUTO, Rule, one_of, whole
from torchtext_som.support.threads import spans, thread_map
from torchtext_som.terms.counts import CHUNK, Counts, CsrChunk, stack
from torchtext_som.terms.tokens import Tokens
from torchtext_som.terms.words import Words

WORDNET_LANGUAGE = Rule(
    "english, the only language in WordNet (for others use representation=stems)",
    lambda v: v == "english",
)


@has_options
class WordNetConcepts(Words):
    """Synsets as terms, named as in NLTK: `car.n.01`.

    `senses` chooses among a word's synsets: the `first`, `all`, or the one that the document's
    `context` supports most. `hypernyms` also credits the synsets up to that many levels above.
    `merge` keeps no words (`concept_only`), those not in WordNet (`replace`), or all (`add`).
    """

    _: KW_ONLY
    merge: str = option("concept_only", one_of("concept_only", "replace", "add"))
    senses: str = option("first", one_of("first", "all", "context"))
    hypernyms: int = option(0, whole(0, 20))  # no synset lies deeper
    language: str = option("auto", AUTO | WORDNET_LANGUAGE)

    def count(self, tokens: Tokens) -> Counts:
        words = self.content_words(tokens)
        candidates = wordnet.senses(words.terms)
        concepts, synsets = self._choose(words, candidates)
        if self.hypernyms:
            above = wordnet.ancestors(synsets, self.hypernyms).tocoo()
            concepts = concepts.regroup(above.row, wordnet.names(above.col))
        if self.merge == "concept_only":
            return concepts
        kept = np.flatnonzero((np.diff(candidates.indptr) == 0) | (self.merge == "add"))
        both = Counts(
            sparse.hstack([concepts.matrix, words.matrix[:, kept]], "csr"),
            concepts.terms + [words.terms[i] for i in kept.tolist()],
        )
        return both.regroup(np.arange(len(both.terms)), both.terms)  # sorts the terms

    def _choose(self, words: Counts, candidates: sparse.csr_matrix) -> tuple[Counts, np.ndarray]:
        """The counts of the chosen senses, and the synset of each column."""
        if self.senses == "context":
            matrix, synsets = _in_context(words.matrix, candidates)
            return Counts(matrix, wordnet.names(synsets)), synsets
        pairs = candidates.tocoo()
        chosen = (pairs.data == 1) | (self.senses == "all")
        sources, synsets = pairs.row[chosen], pairs.col[chosen]
        return words.regroup(sources, wordnet.names(synsets)), np.unique(synsets)

    def resources(self) -> dict[str, str]:
        return {"WordNet": wordnet.VERSION}


def _in_context(
    words: sparse.csr_matrix, candidates: sparse.csr_matrix
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Give each word of each document the sense that most of the document's tokens support.

    A token supports its own senses and their direct hypernyms and hyponyms. So a word supports
    all its senses alike, other words decide, and a tie goes to the earlier sense.
    """
    synsets, columns = np.unique(candidates.indices, return_inverse=True)
    shape = (candidates.shape[0], len(synsets))
    # Built anew, not by slicing, because the order within each row is the order of the senses.
    means = sparse.csr_matrix((np.ones(len(columns), bool), columns, candidates.indptr), shape)
    supports = (means @ wordnet.neighbours()[synsets][:, synsets]).astype(np.float32)

    def chosen(span: tuple[int, int]) -> CsrChunk:
        block = words[slice(*span)]
        # Sorting is the costly step of the look-up below, so first drop what nothing asks for.
        support = (block @ supports).multiply(block.astype(bool) @ means)
        support.sort_indices()
        entries = block.tocoo()
        options = means[entries.col]
        lengths = np.diff(options.indptr)
        known = np.flatnonzero(lengths)
        scores = sparse.csr_array(support)[np.repeat(entries.row, lengths), options.indices]
        best = options.indices[_first_maxima(scores, lengths[known])] if len(known) else known
        counts = sparse.csr_matrix((entries.data[known], (entries.row[known], best)), support.shape)
        return counts.data, counts.indices, np.diff(counts.indptr)

    # An entry here fans out into dozens of synsets, hence the small chunks.
    matrix = stack(thread_map(chosen, spans(words.indptr, CHUNK // 32)), len(synsets))
    used = np.unique(matrix.indices)
    return matrix[:, used], synsets[used]


def _first_maxima(scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The position of the first largest score in each of the runs of `lengths`."""
    starts = np.cumsum(lengths) - lengths
    maxima = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, starts), lengths))
    return maxima[np.searchsorted(maxima, starts)]
