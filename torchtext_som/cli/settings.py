"""A composed configuration -> checked options, and the objects that they describe."""

import re
import uuid
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from torchtext_som.cli.plugins import named_class
from torchtext_som.corpus import Corpus, Files
from torchtext_som.errors import UserError
from torchtext_som.matrix import sharding
from torchtext_som.runs.dataset import identity
from torchtext_som.support import options
from torchtext_som.support.cache import cached, code_digest, digest
from torchtext_som.support.params import Configurable, defaults
from torchtext_som.terms import Representation
from torchtext_som.terms.language import guess_language
from torchtext_som.terms.readable import readable_words
from torchtext_som.terms.stopwords import LANGUAGE
from torchtext_som.terms.vectorizer import Vectorizer

if TYPE_CHECKING:
    from torchtext_som.pipeline.base import Pipeline

ARABIC_SAMPLE = str(Path(__file__).parents[1] / "arabic" / "sample.jsonl")

_GENERAL: options.Rules = {
    "seed": options.SEED,
    "device": options.Rule(
        "auto, cpu, cuda or a GPU such as cuda:1",
        lambda v: bool(re.fullmatch(r"auto|cpu|cuda(:\d+)?", str(v))),
    ),
    "language": options.AUTO | LANGUAGE,
    "score": options.TEXT,
    "overwrite": options.FLAG,
}
_KEYS = {*_GENERAL, "corpus", "representation", "weighting", "reduction", "metric", "model"}
_SET_AT_THE_TOP = {"metric", "seed", "weighting", "terms"}
_MODELS: Mapping[str, options.Rules] = {
    "som": {**options.SOM, **options.TOPICS},
    "som_classifier": options.SOM,
    "svm": options.SVM,
    "nb": options.NB,
}


class Settings:
    """Making one checks every option, before torch is imported or a document is read."""

    def __init__(self, config: dict[str, Any]) -> None:
        if missing := _KEYS - config.keys():
            raise UserError(f"the option {min(missing)} cannot be removed")
        self.config = config
        self.model = dict(config["model"])
        self.kind = self.model.pop("name")
        options.check(config, _GENERAL)
        options.check(config["model"], {"name": options.one_of(*_MODELS)}, "model.")
        sections = {
            "model": _MODELS[self.kind],
            "reduction": options.LSA,
            "vocabulary": Vectorizer.rules,
            "evaluation": options.EVALUATION,
            "report": {"text": options.FLAG},
        }
        for section, rules in sections.items():
            _refuse_unknown(config[section], {"name", *rules} - _SET_AT_THE_TOP, section)
            options.check(config[section], rules, f"{section}.")
        if "rows" in self.model:
            options.check_map(self.model, "model.")
        self.corpus: Corpus = _instance(config, "corpus")
        # Finds a missing file now, and fixes which content the run stands for.
        self.fingerprint = self.corpus.fingerprint()
        self.notes: list[str] = []
        if config["language"] == "auto":
            config["language"] = self._language()
        if config["representation"].get("language") == "auto":
            config["representation"]["language"] = config["language"]
        self.representation: Representation = _instance(config, "representation")
        self._check_fit()
        if config["corpus"].get("path") == ARABIC_SAMPLE:
            self.notes.append("This is the model-written sample; set corpus.path for real text.")

    @property
    def reduces(self) -> bool:
        if self.config["reduction"]["name"] != "auto":
            return self.config["reduction"]["name"] == "lsa"
        return self.kind == "som" and options.suits_lsa(
            self.config["metric"]["name"], self.representation.needs_text
        )

    @property
    def keywords(self) -> Representation | None:
        """The words that describe a map's topics."""
        language = self.config["language"]
        return readable_words(self.representation, language) if self.kind == "som" else None

    @property
    def title(self) -> str:
        path = self.config["corpus"].get("path")
        return Path(path).name if path else type(self.corpus).__name__

    @cached_property
    def digest(self) -> str:
        """Changes with the options, the documents, the files that options name, and the code."""
        relevant = {key: value for key, value in self.config.items() if key != "overwrite"}
        documents = self.fingerprint or uuid.uuid4().hex
        return digest([relevant, documents, identity(self.representation), code_digest("**/*.py")])

    def flat(self, choices: Mapping[str, str]) -> dict[str, Any]:
        """The options that bear on this model, by their names on the command line."""
        unused = {"overwrite", "report", "score", "evaluation" if self.kind == "som" else ""}
        unused |= set() if "rows" in self.model else {"metric"}
        config = self.config | ({} if self.reduces else {"reduction": "none"})
        named = {key: value for key, value in config.items() if key not in unused}
        flat = {
            key.removesuffix(".name"): value
            for key, value in flatten(named)
            if not key.endswith("_target_")
            and not (key.startswith("corpus.") and value in ("auto", None))
        }
        groups = ("corpus", "representation", "model", "variant")
        return flat | {group: choices[group] for group in groups if choices.get(group)}

    def _language(self) -> str:
        """From the first documents of the user's files; a pipe cannot be read twice."""
        if not isinstance(self.corpus, Files) or self.fingerprint is None:
            return "english"

        def guess() -> dict[str, str]:
            return {"name": guess_language(next(self.corpus.batches()).texts)}

        language = cached("language", [self.fingerprint, code_digest("terms/*.py")], guess)["name"]
        if language != "english":
            self.notes.append(f"The text reads as {language.title()}; set language if it is not.")
        return language

    def _check_fit(self) -> None:
        unshareable = {
            "the online rule; use model.update=batch": self.model.get("update") == "online",
            "one GPU; use device=cuda": ":" in self.config["device"],
            "a pipe; set corpus.path to a file": self.fingerprint is None,
        }
        for what, applies in unshareable.items():
            if applies and sharding.launched():
                raise UserError(f"processes cannot share {what}")
        if self.kind == "nb" and (self.reduces or self.representation.needs_text):
            cause = "reduction=lsa" if self.reduces else "representation=embeddings"
            raise UserError(
                f"model=nb needs non-negative features, and {cause} gives negative ones; "
                "use model=svm"
            )

    def pipeline(self, device: Any) -> "Pipeline":
        from torchtext_som import LSA, SOM, LinearSVM, MultinomialNB, SOMClassifier
        from torchtext_som.models.topics import TopicMap
        from torchtext_som.pipeline.base import Pipeline

        config = self.config
        shared = {"seed": config["seed"], "device": device, "metric": config["metric"]["name"]}

        def build(cls: type, section: Mapping[str, Any], **parts: Any) -> Any:
            given = {**shared, **section, **parts}
            return cls(**{key: value for key, value in given.items() if key in defaults(cls)})

        model = {
            "som": TopicMap,
            "som_classifier": SOMClassifier,
            "svm": LinearSVM,
            "nb": MultinomialNB,
        }[self.kind]
        weighting = config["weighting"]["name"]
        return Pipeline(
            Vectorizer(self.representation, weighting=weighting, **config["vocabulary"]),
            build(LSA, config["reduction"]) if self.reduces else None,
            build(model, self.model, som=build(SOM, self.model)),
        )


def flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        nested = isinstance(value, dict)
        yield from flatten(value, f"{prefix}{key}.") if nested else [(f"{prefix}{key}", value)]


def _refuse_unknown(values: Mapping[str, Any], known: Any, section: str) -> None:
    if unknown := [key for key in values if key not in known]:
        raise UserError(f"unknown option {section}.{unknown[0]}; --cfg job lists the options")


def _instance(config: dict[str, Any], group: str) -> Any:
    """Not Hydra's `instantiate`, which would expand a ${...} in a path for a second time."""
    given = dict(config[group])
    target = given.pop("_target_")
    cls = named_class(target)
    _refuse_unknown(given, defaults(cls), group)
    built: Configurable = cls(**given)
    built.check_options(f"{group}.")
    return built
