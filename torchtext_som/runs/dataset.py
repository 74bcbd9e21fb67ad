"""A corpus read once and counted, through the cache that the jobs of a sweep share."""

import inspect
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from torchtext_som.corpus import Corpus
from torchtext_som.corpus.base import settled
from torchtext_som.errors import UserError
from torchtext_som.matrix import sharding
from torchtext_som.pipeline.recipe import Recipe
from torchtext_som.runs.facts import Facts, unpacked, unpacked_table
from torchtext_som.support.arrays import Packed, as_mask, string_array
from torchtext_som.support.cache import Entry, cached, digest, files_digest
from torchtext_som.support.monitor import Monitor
from torchtext_som.terms import Counts, Representation, Tokens, Vectors
from torchtext_som.terms.base import Represented
from torchtext_som.terms.copies import first_copies, word_hashes
from torchtext_som.terms.tokens import tokenize_arrays


@dataclass(frozen=True)
class Dataset:
    """What is known of every document, and the counts of those that this process holds."""

    ids: Packed
    labels: Sequence[tuple[str, ...]]
    splits: Sequence[str]
    originals: np.ndarray  # the first document with the same content words
    labels_digest: str  # of all documents' labels and splits
    words_digest: str
    excerpts: Sequence[str]  # on the first process only
    others: pa.Table  # likewise: the input's columns of numbers, dates and categories
    columns: dict[str, Any]
    represented: Represented
    keywords: Counts | None  # for a map only: the words that describe its topics
    plain_words: Counts | None  # likewise: those that it is scored by

    def __len__(self) -> int:
        return len(self.ids)

    def shard(self, documents: np.ndarray | None = None) -> sharding.Shard:
        """This process's part of these documents, or of all."""
        return sharding.Shard(np.arange(len(self)) if documents is None else documents)


def load_dataset(corpus: Corpus, fingerprint: object, recipe: Recipe, monitor: Monitor) -> Dataset:
    terms = recipe.representation
    with monitor.stage("reading"):
        source = _Source(corpus, fingerprint, monitor, keep_texts=terms.gives_vectors)
        facts = source.facts()
        hashes = sharding.interleaved(source.hashes(recipe.language))
        originals = first_copies(hashes)
    copies = np.count_nonzero(originals != np.arange(len(originals)))
    for note in (*facts["notes"], f"{facts['summary']}, {copies:,} duplicates of an earlier one."):
        monitor.note(note)
    with monitor.stage("terms"):
        represented = source.vectors(terms) if terms.gives_vectors else source.counts(terms)
        keywords = plain_words = None
        if recipe.is_map:
            keywords = source.counts(recipe.keywords)
            plain_words = source.counts(recipe.plain_words)
    pairs = [(tuple(labels), split) for labels, split in facts["kinds"]]
    labels, splits = (
        np.fromiter(part, object)[facts["kind_of"]] for part in zip(*pairs, strict=True)
    )
    return Dataset(
        unpacked(facts, "id"),
        labels.tolist(),
        settled(splits.tolist()),
        originals,
        digest([facts["kinds"], zlib.crc32(facts["kind_of"])]),
        digest(zlib.crc32(hashes)),
        unpacked(facts, "excerpt"),
        unpacked_table(facts),
        facts["columns"],
        represented,
        keywords,
        plain_words,
    )


class _Source:
    """Reads the corpus at most once, and only if something is missing from the cache."""

    def __init__(
        self, corpus: Corpus, fingerprint: object, monitor: Monitor, keep_texts: bool
    ) -> None:
        self.corpus, self.monitor, self.keep_texts = corpus, monitor, keep_texts
        self.fingerprint = fingerprint
        self.key = [fingerprint, sharding.rank(), sharding.size()]
        self.counted: dict[str, Counts] = {}

    def facts(self) -> Entry:
        return self._cached("documents", None, lambda: self._read[0])

    def hashes(self, language: str) -> np.ndarray:
        def hashed() -> Entry:
            return {"hashes": word_hashes(self._tokens, language)}

        return self._cached("hashes", language, hashed)["hashes"]

    def vectors(self, terms: Representation) -> Vectors:
        key = [identity(terms), terms.computed_by()]
        return Vectors(**self._cached("vectors", key, lambda: vars(terms(self._read[2]))))

    def counts(self, terms: Representation) -> Counts:
        """Over the terms of all processes, so that a column means the same on each."""

        def count() -> Entry:
            counts = terms.count(self._tokens)
            arrays = {name: getattr(counts.matrix, name) for name in ("data", "indices", "indptr")}
            return {"terms": counts.terms, **arrays}

        if (key := digest(identity(terms))) not in self.counted:
            entry = self._cached("counts", key, count)
            vocabulary, columns = sharding.merged_vocabulary(entry["terms"], entry["indices"])
            shape = len(entry["indptr"]) - 1, len(vocabulary)
            matrix = sparse.csr_matrix((entry["data"], columns, entry["indptr"]), shape)
            self.counted[key] = Counts(matrix, vocabulary)
        return self.counted[key]

    def _cached(self, name: str, key: object, build: Callable[[], Entry]) -> Entry:
        return build() if self.fingerprint is None else cached(name, [self.key, key], build)

    @cached_property
    def _tokens(self) -> Tokens:
        return Tokens(**self._cached("tokens", None, lambda: vars(self._read[1])))

    @cached_property
    def _read(self) -> tuple[Entry, Tokens, list[str]]:
        """Facts about all documents, and the tokens and, if wanted, texts of this process's."""
        facts = Facts(self.corpus, in_full=sharding.leads())
        texts: list[str] = []

        def own_texts(advance: Any) -> Iterator[pa.Array]:
            yield string_array([])
            for batch in self.corpus.batches():
                holds = sharding.Shard(np.arange(len(batch)) + len(facts)).holds
                own = batch.text_array if holds.all() else batch.text_array.filter(as_mask(holds))
                facts.add(batch)
                texts.extend(own.to_pylist() if self.keep_texts else ())
                advance(len(batch))
                yield own

        with self.monitor.stage("reading"), self.monitor.progress("documents") as advance:
            tokens = tokenize_arrays(own_texts(advance))
        if self.fingerprint is not None and self.corpus.fingerprint() != self.fingerprint:
            raise UserError("the corpus changed while it was being read; run again")
        return facts.entry(), tokens, texts


def identity(terms: Representation) -> list[object]:
    """All that a representation's counts depend on, the code of a user's own class included."""
    classes = [cls for cls in type(terms).__mro__ if issubclass(cls, Representation)]
    code = files_digest(Path(inspect.getfile(cls)) for cls in classes)
    return [type(terms).__qualname__, code, terms.portable_params(), terms.resources()]
