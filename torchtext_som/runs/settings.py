"""Plain settings, shaped like a run's `config.yaml` -> checked options and what they describe."""

import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from torchtext_som.corpus import Corpus, Files
from torchtext_som.errors import UserError
from torchtext_som.evaluation.splits import Evaluation
from torchtext_som.pipeline.recipe import Recipe, section_defaults
from torchtext_som.report.view import UNTITLED
from torchtext_som.runs.dataset import identity
from torchtext_som.support.cache import cached, code_digest, digest
from torchtext_som.support.decoding import expanded
from torchtext_som.support.options import Configurable, defaults, has_options, option, rules
from torchtext_som.support.outputs import Place
from torchtext_som.support.plugins import named_class
from torchtext_som.support.rules import FLAG, TEXT, refuse_unknown
from torchtext_som.terms.language import guess_language
from torchtext_som.terms.vectorizer import Vectorizer

ARABIC_SAMPLE = str(Path(__file__).parents[1] / "arabic" / "sample.jsonl")
_GROUPS = {"corpus", "representation", "weighting", "reduction", "metric", "model"}


@has_options
class Report(Configurable):
    text: bool = option(True, FLAG)  # whether the documents' text is in the page and the tables


@has_options
class RunOptions(Configurable):
    score: str = option("auto", TEXT)  # the figure that ranks a sweep, and that sweepers get
    overwrite: bool = option(False, FLAG)  # replace a finished run in the same folder


def general_defaults() -> dict[str, Any]:
    """The settings that belong to no group."""
    sections = {"vocabulary": Vectorizer, "evaluation": Evaluation, "report": Report}
    return {
        **{name: defaults(Recipe)[name] for name in rules(Recipe)},
        **{section: section_defaults(cls) for section, cls in sections.items()},
        **defaults(RunOptions),
    }


class Settings:
    """Making one checks every option, before torch is imported or a document is read.

    `choices` names the preset behind each group, and `swept` the keys that a sweep varies.
    """

    def __init__(
        self,
        config: dict[str, Any],
        choices: Mapping[str, str] | None = None,
        swept: Sequence[str] = (),
    ) -> None:
        if missing := {*_GROUPS, *general_defaults()} - config.keys():
            raise UserError(f"the option {min(missing)} cannot be removed")
        self.config, self.choices, self.swept = config, choices or {}, swept
        self.notes: list[str] = []
        self.options = RunOptions(**{name: config[name] for name in defaults(RunOptions)})
        self.options.check_options()
        self.evaluation: Evaluation = _section(config, "evaluation", Evaluation)
        self.report: Report = _section(config, "report", Report)
        recipe = Recipe(
            _section(config, "representation"),
            weighting=config["weighting"]["name"],
            metric=config["metric"]["name"],
            **{name: config[name] for name in ("vocabulary", "reduction", "model", *rules(Recipe))},
        )
        recipe.check_options()
        self.corpus: Corpus = _section(config, "corpus")
        # Finds a missing file now, and fixes which content the run stands for.
        self.fingerprint = self.corpus.fingerprint()
        self.recipe = recipe.with_language(self._guess_language)
        config["language"] = self.recipe.language
        if config["representation"].get("language") == "auto":
            config["representation"]["language"] = self.recipe.language
        if config["corpus"].get("path") == ARABIC_SAMPLE:
            self.notes.append("This is the model-written sample; set corpus.path for real text.")

    @property
    def title(self) -> str:
        """A page without the documents' text must not give away their file's name either."""
        if not self.report.text:
            return UNTITLED
        path = self.config["corpus"].get("path")
        return Path(path).name if path else type(self.corpus).__name__

    @property
    def space(self) -> str:
        """Changes with all that decides the rows that a map is trained on, and their distances."""
        recipe, marked = (
            self.recipe,
            self.recipe.model.get("refine") and self.recipe.model["topics"],
        )
        features = identity(recipe.representation), recipe.weighting, recipe.vocabulary
        reduction = recipe.reduces and recipe.reduction
        return digest([self.fingerprint, features, reduction, recipe.metric, marked])

    @cached_property
    def digest(self) -> str:
        """Changes with the options, the documents, the files that options name, and the code."""
        relevant = {key: value for key, value in self.config.items() if key != "overwrite"}
        documents, terms = self.fingerprint or uuid.uuid4().hex, self.recipe.representation
        return digest([relevant, documents, identity(terms), code_digest()])

    def _guess_language(self) -> str:
        """From the first documents of the user's files; a pipe cannot be read twice."""
        if not isinstance(self.corpus, Files) or self.fingerprint is None:
            return "english"

        def guess() -> dict[str, str]:
            return {"name": guess_language(next(self.corpus.batches()).texts)}

        language = cached("language", self.fingerprint, guess)["name"]
        if language != "english":
            self.notes.append(f"The text reads as {language.title()}; set language if it is not.")
        return language


def inputs_of(config: Mapping[str, Any]) -> list[Place]:
    """The corpus, and the files that options name, such as a stop list."""
    paths = (expanded(v) for v in config["representation"].values() if isinstance(v, str))
    return [*_section(config, "corpus").inputs(), *filter(os.path.isfile, paths)]


def flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        nested = isinstance(value, dict)
        yield from flatten(value, f"{prefix}{key}.") if nested else [(f"{prefix}{key}", value)]


def _section(config: Mapping[str, Any], name: str, cls: type | None = None) -> Any:
    """Not Hydra's `instantiate`, which would expand a ${...} in a path for a second time."""
    given = dict(config[name])
    cls = cls or named_class(given.pop("_target_"))
    refuse_unknown(given, defaults(cls), name)
    built: Configurable = cls(**given)
    built.check_options(f"{name}.")
    return built
