"""A run's options as a row of TensorBoard's HParams page."""

import json
from typing import Any

from torchtext_som.evaluation.splits import Evaluation
from torchtext_som.models.options import LSAOptions
from torchtext_som.pipeline.recipe import MODELS, Recipe
from torchtext_som.runs.settings import Settings, flatten
from torchtext_som.support.options import rules
from torchtext_som.terms.vectorizer import Vectorizer

_NOT_NUMBERS = ("auto", None, [1, 1])  # what some options take beside numbers


def hparams_row(settings: Settings) -> dict[str, float | str]:
    """The page cannot sort a column of mixed types, so an option that may be other than a number
    is always text. Where it is swept, its numbers get a second column, `KEY #`."""
    numeric, row = _numeric_keys(settings), {}
    for key, value in _options(settings).items():
        is_number = type(value) in (int, float)
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        row[key] = value if key in numeric else text
        if is_number and key not in numeric and key in settings.swept:
            row[f"{key} #"] = value
    return row


def _options(settings: Settings) -> dict[str, Any]:
    """Those that bear on this model or were swept, by their names on the command line."""
    recipe, config = settings.recipe, settings.config
    unused = {"overwrite", "report", "score", "evaluation" if recipe.is_map else ""}
    unused |= set() if "rows" in recipe.model else {"metric"}
    unused |= set() if recipe.reduces else {"reduction"}
    given = {key.removesuffix(".name"): value for key, value in flatten(config)}
    options = {
        key: value
        for key, value in given.items()
        if key in settings.swept
        or not (
            key.partition(".")[0] in unused
            or key.endswith("_target_")
            or (key.startswith("corpus.") and value in ("auto", None))
        )
    }
    # As chosen, not as settled: a column that differs unswept would push a swept one out of view.
    groups = ("corpus", "representation", "reduction", "model", "variant", *settings.swept)
    return options | {group: name for group in groups if (name := settings.choices.get(group))}


def _numeric_keys(settings: Settings) -> set[str]:
    sections: dict[str, tuple[type, ...]] = {
        "": (Recipe,),
        "vocabulary.": (Vectorizer,),
        "evaluation.": (Evaluation,),
        "reduction.": (LSAOptions,),
        "representation.": (type(settings.recipe.representation),),
        "model.": MODELS[settings.recipe.model_name],
    }
    return {
        prefix + name
        for prefix, classes in sections.items()
        for cls in classes
        for name, rule in rules(cls).items()
        if (rule.accepts(1) or rule.accepts(0.5)) and not any(map(rule.accepts, _NOT_NUMBERS))
    }
