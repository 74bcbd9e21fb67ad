"""A trained map together with its documents: topics, keywords and pictures."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from torchtext_som.corpus.cells import as_text
from torchtext_som.errors import UserError
from torchtext_som.matrix import sharding
from torchtext_som.models.options import TopicMapOptions
from torchtext_som.models.som import SOM
from torchtext_som.pipeline.base import Mapper
from torchtext_som.pipeline.keywords import NodeWords
from torchtext_som.pipeline.recipe import Recipe
from torchtext_som.report.figure import map_svg
from torchtext_som.report.html import map_page, notebook_frame
from torchtext_som.report.view import UNTITLED, MapView
from torchtext_som.support.atomic import write_text
from torchtext_som.terms import Counts, Representation, Words, tokenize
from torchtext_som.terms.copies import first_copies, word_hashes
from torchtext_som.terms.language import guess_language


class TextMap:
    """`nodes` and `topics` have an entry per document; `sizes`, `keywords` and `representatives`
    (positions of typical documents) have one per topic. In a notebook it shows as the map."""

    def __init__(
        self,
        pipeline: Mapper,
        words: Counts,
        ids: Sequence[str],
        excerpts: Sequence[str],
        labels: Sequence[tuple[str, ...]],
        title: str,
        is_copy: np.ndarray,
    ) -> None:
        """For the documents that `pipeline` has just been fitted on. `words` and `is_copy` are
        theirs, and like them cover only this process's."""
        self.pipeline, self.title = pipeline, title
        self.ids, self.excerpts, self.labels = ids, excerpts, labels
        own = pipeline.placement(pipeline.model.som_.match_)
        self.placement = {name: sharding.interleaved(values) for name, values in own.items()}
        self.nodes, self.topics = self.placement["node"], self.placement["topic"]
        self._node_topics = pipeline.model.node_topics.numpy(force=True)
        self._words = NodeWords.of(words, own["node"], len(self._node_topics))
        self._copies = NodeWords.of(words[is_copy], own["node"][is_copy], len(self._node_topics))
        self.keywords = self._words.keywords(self._node_topics)
        self.sizes = np.bincount(self.topics + 1, minlength=len(self.keywords) + 1)[1:]
        self.representatives = self._words.representatives(words, own["node"], self._node_topics)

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
            # Five copies of a private message must not make its words look common.
            node_words=self._words.matrix if text else self._words.matrix - self._copies.matrix,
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
    topics: int | str = TopicMapOptions.topics,
    language: str = Recipe.language,
    representation: Representation | None = None,
    som: SOM | None = None,
    labels: Iterable[object] | None = None,
    title: str = UNTITLED,
    seed: int = Recipe.seed,
    device: Any = Recipe.device,
) -> TextMap:
    """Map texts with the settings of `python train.py`. `labels` only colour the picture.

    `language` and `seed` reach `representation` and `som` too, unless those set their own. `som`
    is left as it is: a new map of its class and options is trained.
    """
    listed = list(texts) if iter(texts) is texts else texts
    tokens = tokenize(listed)
    excerpts = [text if isinstance(text, str) else "" for text in listed]
    if isinstance(labels, str | Mapping):
        raise UserError(f"expected a list or a column of labels, not one {type(labels).__name__}")
    names = [()] * len(excerpts) if labels is None else list(map(_label_names, labels))
    if len(names) != len(excerpts):
        raise UserError(f"there are {len(excerpts)} texts but {len(names)} labels")
    if som is not None:
        TopicMapOptions(som).check_options()
        som.check_options("som.")
    if not isinstance(representation, Representation | None):
        raise UserError(f"representation must be an object such as Stems(), not {representation!r}")
    own_language = getattr(representation, "language", "auto")
    if "auto" not in (language, own_language) and language != own_language:
        raise UserError(f"language={language!r}, but the representation's is {own_language!r}")
    recipe = Recipe(
        representation or Words(),
        metric=som.metric if som else Recipe.metric,
        som=som,
        model={"topics": topics},
        seed=seed,
        device=device,
        language=language,
    )
    recipe.check_options()
    recipe = recipe.with_language(lambda: guess_language(excerpts))
    terms, mapper = recipe.representation, cast(Mapper, recipe.assemble())
    mapper.fit(terms(excerpts) if terms.gives_vectors else terms.count(tokens))
    ids = list(map(str, range(len(excerpts))))
    is_copy = first_copies(word_hashes(tokens, recipe.language)) != np.arange(len(tokens))
    return TextMap(mapper, recipe.keywords.count(tokens), ids, excerpts, names, title, is_copy)


def _label_names(label: object) -> tuple[str, ...]:
    """A document's labels as text. None, NaN and pandas' own missing values are no label."""
    several = isinstance(label, list | tuple | set | frozenset | np.ndarray)
    given: Any = label if several else [label]
    present = (each for each in given if each is not None and str(each) not in ("<NA>", "NaT"))
    return tuple(filter(None, (str(x) if isinstance(x, bool) else as_text(x) for x in present)))
