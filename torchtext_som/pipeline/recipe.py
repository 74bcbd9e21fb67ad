"""The one place where a pipeline is put together. Until `assemble`, it does not import torch."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import field
from typing import TYPE_CHECKING, Any

from torchtext_som.errors import UserError
from torchtext_som.models import options as declared
from torchtext_som.support.options import Configurable, defaults, has_options, option, rules
from torchtext_som.support.rules import AUTO, SEED, Rule, check, one_of, refuse_unknown
from torchtext_som.terms import Representation, Words
from torchtext_som.terms.stopwords import LANGUAGE
from torchtext_som.terms.vectorizer import Vectorizer
from torchtext_som.terms.words import readable_words

if TYPE_CHECKING:
    from torchtext_som.pipeline.base import Pipeline

# For each `model.name`, the classes whose options stand together under `model`.
MODELS: Mapping[str, tuple[type[Configurable], ...]] = {
    "som": (declared.SOMOptions, declared.TopicMapOptions),
    "som_classifier": (declared.SOMOptions,),
    "svm": (declared.SVMOptions,),
    "nb": (declared.NBOptions,),
}
# The options that a recipe fills in itself, so that no section of a configuration has them.
_SHARED = {"seed", "metric", "weighting", "terms", "som", "finder"}
_DEVICE = Rule(
    "auto, cpu, cuda or a GPU such as cuda:1",
    lambda v: v is None or bool(re.fullmatch(r"auto|cpu|cuda(:\d+)?", str(v))),
)


def section_defaults(*classes: type) -> dict[str, Any]:
    """The options of these classes that a configuration lists, with their defaults."""
    return {
        name: default
        for cls in classes
        for name, default in defaults(cls).items()
        if name in rules(cls) and name not in _SHARED
    }


@has_options
class Recipe(Configurable):
    """A pipeline as plain settings, named as on the command line. What they leave out has the
    default of the class that it belongs to."""

    representation: Representation = field(default_factory=Words)
    weighting: str = Vectorizer.weighting
    vocabulary: Mapping[str, Any] = field(default_factory=dict)
    reduction: Mapping[str, Any] = field(default_factory=dict)
    metric: str = declared.SOMOptions.metric
    model: Mapping[str, Any] = field(default_factory=dict)
    seed: int = option(declared.SeededOptions.seed, SEED)
    device: Any = option("auto", _DEVICE)
    language: str = option("auto", AUTO | LANGUAGE)
    som: Any = None  # a SOM, of any subclass, in place of the map's options under `model`

    @property
    def model_name(self) -> str:
        return self.model.get("name", "som")

    @property
    def is_map(self) -> bool:
        return self.model_name == "som"

    @property
    def reduces(self) -> bool:
        """For "auto", whether a map gains from LSA. Manhattan and Jaccard compare amounts, which
        have no sign."""
        if (name := self.reduction.get("name", "auto")) != "auto":
            return name == "lsa"
        signed = self.metric not in ("manhattan", "jaccard")
        return self.is_map and signed and not self.representation.gives_vectors

    @property
    def keywords(self) -> Words:
        """The words that describe a map's topics."""
        return readable_words(self.representation, self.language)

    @property
    def plain_words(self) -> Words:
        """The words that a map is scored by, whatever it was trained on."""
        return readable_words(Words(language=self.language), self.language)

    def check_options(self, prefix: str = "") -> None:
        super().check_options(prefix)
        check(self.model, {"name": one_of(*MODELS)}, "model.")
        sections: dict[str, tuple[type, ...]] = {
            "model": MODELS[self.model_name],
            "reduction": (declared.LSAOptions,),
            "vocabulary": (Vectorizer,),
        }
        for section, classes in sections.items():
            refuse_unknown(getattr(self, section), {"name", *section_defaults(*classes)}, section)
            for cls in classes:
                self._build(cls, getattr(self, section)).check_options(f"{section}.")
        self.representation.check_options("representation.")
        if self.model_name == "nb" and (self.reduces or self.representation.gives_vectors):
            cause = "reduction=lsa" if self.reduces else "representation=embeddings"
            raise UserError(
                f"model=nb needs non-negative features, and {cause} gives negative ones; "
                "use model=svm"
            )

    def with_language(self, guess: Callable[[], str]) -> "Recipe":
        """For a checked recipe: every language that is "auto" settled, if need be by `guess`."""
        language, terms = guess() if self.language == "auto" else self.language, self.representation
        if terms.get_params().get("language") == "auto":
            terms = copy(terms).set_params(language=language)
            terms.check_options("representation.")
        return self.fresh(language=language, representation=terms)

    def assemble(self, device: Any = None) -> "Pipeline":
        """An unfitted pipeline, on `device` if given, else on the recipe's own."""
        from torchtext_som.models.classifiers import LinearSVM, MultinomialNB, SOMClassifier
        from torchtext_som.models.lsa import LSA
        from torchtext_som.models.som import SOM
        from torchtext_som.models.topics import TopicMap, VectorMixture, WordMixture
        from torchtext_som.pipeline.base import Pipeline

        models = {
            "som": TopicMap,
            "som_classifier": SOMClassifier,
            "svm": LinearSVM,
            "nb": MultinomialNB,
        }
        placed = {"device": device or self.device}
        som = self.som or self._build(SOM, self.model)
        parts = {
            "som": som.fresh(seed=self.seed if som.seed is None else som.seed),
            "finder": VectorMixture() if self.representation.gives_vectors else WordMixture(),
        }
        return Pipeline(
            self._build(Vectorizer, self.vocabulary),
            self._build(LSA, {**self.reduction, **placed}) if self.reduces else None,
            self._build(models[self.model_name], {**self.model, **parts, **placed}),
        )

    def _build(self, cls: type, section: Mapping[str, Any]) -> Any:
        """`cls` with those of the shared options and the section's that it takes."""
        shared = {"seed": self.seed, "metric": self.metric, "weighting": self.weighting}
        given = {**shared, "terms": self.representation, **section}
        return cls(**{name: value for name, value in given.items() if name in defaults(cls)})
