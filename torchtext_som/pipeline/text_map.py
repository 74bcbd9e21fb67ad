"""A trained map together with its documents: topics, keywords and pictures."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from torchtext_som.errors import UserError
from torchtext_som.matrix import sharding
from torchtext_som.models.base import Device
from torchtext_som.models.lsa import LSA
from torchtext_som.models.som import SOM, Match
from torchtext_som.models.topics import TopicMap
from torchtext_som.pipeline.base import Pipeline
from torchtext_som.pipeline.keywords import NodeWords
from torchtext_som.report.figure import map_svg
from torchtext_som.report.html import map_page, notebook_frame
from torchtext_som.report.view import MapView
from torchtext_som.support import options
from torchtext_som.support.atomic import write_text
from torchtext_som.terms import Counts, Representation, Words, tokenize
from torchtext_som.terms.language import guess_language
from torchtext_som.terms.readable import readable_words
from torchtext_som.terms.vectorizer import Vectorizer


class TextMap:
    """`nodes` and `topics` have an entry per document; `sizes`, `keywords` and `representatives`
    (positions of typical documents) have one per topic. In a notebook it shows as the map."""

    def __init__(
        self,
        pipeline: Pipeline,
        match: Match,
        words: Counts,
        ids: Sequence[str],
        excerpts: Sequence[str],
        labels: Sequence[tuple[str, ...]],
        title: str,
    ) -> None:
        self.pipeline, self.title = pipeline, title
        self.ids, self.excerpts, self.labels = ids, excerpts, labels
        everyone, own = np.arange(len(ids)), pipeline.placement(match)
        self.placement: dict[str, Any] = {
            name: sharding.collect(own[name], everyone) for name in own
        }
        self.nodes, self.topics = self.placement["node"], self.placement["topic"]
        self._node_topics = pipeline.model.node_topics.numpy(force=True)
        self._words = NodeWords.of(words, own["node"], len(self._node_topics))
        self.keywords = self._words.keywords(self._node_topics)
        self.sizes = np.bincount(self.topics + 1, minlength=len(self.keywords) + 1)[1:]
        self.representatives = self._words.representatives(
            words, own["node"], self._node_topics, positions=everyone[sharding.is_mine(everyone)]
        )

    def table(self, *, text: bool = True) -> dict[str, list[Any]]:
        """A row per topic, as columns: what `topics.csv` holds, and `pandas.DataFrame` takes."""
        columns: dict[str, list[Any]] = {
            "topic": list(range(len(self.keywords))),
            "documents": self.sizes.tolist(),
            "nodes": np.bincount(self._node_topics).tolist(),
            "keywords": [", ".join(words) for words in self.keywords],
            "representative_ids": [
                tuple(self.ids[i] for i in best) for best in self.representatives
            ],
        }
        if text:
            columns["example"] = [self.excerpts[b[0]] if b else "" for b in self.representatives]
        return columns

    def view(self, *, text: bool = True) -> MapView:
        grid = self.pipeline.model.som_.grid
        return MapView(
            title=self.title,
            rows=grid.rows,
            cols=grid.cols,
            hexagonal=grid.hexagonal,
            toroidal=grid.toroidal,
            positions=grid.positions.numpy(force=True),
            u_matrix=self._u_matrix,
            node_topics=self._node_topics,
            node_keywords=self._node_keywords,
            topic_keywords=self.keywords,
            nodes=self.nodes,
            distances=self.placement["distance"],
            ids=self.ids,
            excerpts=self.excerpts if text else None,
            labels=self.labels,
            words=self._words.words,
            node_words=self._words.matrix,
        )

    def write(self, path: str | os.PathLike[str], *, text: bool = True) -> None:
        """Write the interactive page (.html) or the figure (.svg)."""
        path = Path(path).expanduser()
        if (draw := {".html": map_page, ".svg": map_svg}.get(path.suffix.lower())) is None:
            raise UserError(f"name a .html or .svg file, not {path.name}")
        write_text(path, draw(self.view(text=text)))

    def _repr_html_(self) -> str:
        return notebook_frame(self.view())

    @cached_property
    def _u_matrix(self) -> np.ndarray:
        return self.pipeline.model.som_.u_matrix().ravel()

    @cached_property
    def _node_keywords(self) -> list[list[str]]:
        return self._words.keywords()


def map_texts(
    texts: Iterable[str],
    *,
    topics: int | str = "auto",
    language: str = "auto",
    representation: Representation | None = None,
    som: SOM | None = None,
    labels: Iterable[object] | None = None,
    title: str = "Topic map",
    seed: int = 0,
    device: Device = "auto",
) -> TextMap:
    """Map texts with the settings of `python train.py`. `labels` only colour the picture."""
    listed = list(texts) if iter(texts) is texts else texts
    tokens = tokenize(listed)
    excerpts = [text if isinstance(text, str) else "" for text in listed]
    if not isinstance(representation, Representation | None):
        raise UserError(f"representation must be an object such as Stems(), not {representation!r}")
    if language not in ("auto", getattr(representation, "language", language)):
        raise UserError(f"give the representation language={language!r} too")
    language = guess_language(excerpts) if language == "auto" else language
    terms = Words(language=language) if representation is None else representation
    som, words = SOM(seed=seed) if som is None else som, readable_words(terms, language)
    for part in (terms, words):
        part.check_options()
    names = [()] * len(excerpts) if labels is None else [(str(label),) for label in labels]
    if len(names) != len(excerpts):
        raise UserError(f"there are {len(excerpts)} texts but {len(names)} labels")
    reduces = options.suits_lsa(som.metric, terms.needs_text)
    pipeline = Pipeline(
        Vectorizer(terms),
        LSA(seed=seed, device=device) if reduces else None,
        TopicMap(som, topics=topics, seed=seed, device=device),
    )
    features, more = pipeline.inputs(
        terms(excerpts) if terms.needs_text else terms.count(tokens), fit=True
    )
    match = pipeline.model.fit(features, **more).match(features, **more)
    ids = list(map(str, range(len(excerpts))))
    return TextMap(pipeline, match, words.count(tokens), ids, excerpts, names, title)
