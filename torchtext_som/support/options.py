"""The values that options accept.

The rules of the torch models stand here, not beside them, so that the command line can check a
configuration before it imports torch.
"""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from torchtext_som.errors import UserError


@dataclass(frozen=True)
class Rule:
    wanted: str
    accepts: Callable[[Any], bool]

    def __or__(self, other: "Rule") -> "Rule":
        return Rule(
            f"{self.wanted} or {other.wanted}", lambda v: self.accepts(v) or other.accepts(v)
        )


Rules = Mapping[str, Rule]


def check(values: Mapping[str, Any], rules: Rules, prefix: str = "") -> None:
    for name, rule in rules.items():
        if name in values and not rule.accepts(values[name]):
            raise UserError(f"{prefix}{name} must be {rule.wanted}, not {values[name]!r}")


def _is(value: Any, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def whole(low: int, high: float = math.inf) -> Rule:
    span = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
    return Rule(f"a whole number {span}", lambda v: _is(v, Integral) and low <= v <= high)


def one_of(*choices: str) -> Rule:
    wanted = choices[0] if len(choices) == 1 else f"one of {', '.join(choices)}"
    return Rule(wanted, lambda v: isinstance(v, str) and v in choices)


NONE = Rule("null", lambda v: v is None)
AUTO = one_of("auto")
FLAG = Rule("true or false", lambda v: isinstance(v, bool))
TEXT = Rule("text", lambda v: isinstance(v, str))
PATH = Rule("a path", lambda v: isinstance(v, str | os.PathLike))
POSITIVE = Rule("a number above 0", lambda v: _is(v, Real) and 0 < v < math.inf)
SHARE = Rule("a number above 0, up to 1", lambda v: _is(v, Real) and 0 < v <= 1)
SEED = whole(0, 2**32 - 1)

MAX_NODES = 16_384
METRIC = one_of("cosine", "euclidean", "sqeuclidean", "manhattan", "jaccard")

SOM: Rules = {
    "rows": whole(1, MAX_NODES) | AUTO,
    "cols": whole(1, MAX_NODES) | AUTO,
    "metric": METRIC,
    "epochs": whole(1),
    "update": one_of("batch", "online"),
    "init": one_of("pca", "sample", "random"),
    "topology": one_of("rectangular", "hexagonal"),
    "toroidal": FLAG,
    "neighborhood": one_of("gaussian", "bubble"),
    "sigma": POSITIVE | AUTO,
    "sigma_end": POSITIVE,
    "learning_rate": SHARE,
    "seed": SEED,
}

TOPICS: Rules = {
    "topics": whole(1) | AUTO,
    "merge": one_of("ward", "average"),
    "refine": FLAG,
    "seed": SEED,
}

LSA: Rules = {"components": whole(1), "iterations": whole(0), "normalize": FLAG, "seed": SEED}

_WEIGHTS = Rule(
    "a mapping from labels to numbers above 0",
    lambda v: isinstance(v, Mapping) and all(map(POSITIVE.accepts, v.values())),
)

SVM: Rules = {
    "C": POSITIVE,
    "loss": one_of("squared_hinge", "hinge"),
    "class_weight": NONE | one_of("balanced") | _WEIGHTS,
    "tol": POSITIVE,
    "max_iter": whole(1),
}

NB: Rules = {"alpha": POSITIVE | AUTO, "complement": FLAG}

EVALUATION: Rules = {
    "test_share": Rule("a number between 0 and 1", lambda v: _is(v, Real) and 0 < v < 1),
    "folds": whole(2) | NONE,
    "repeats": whole(1),
    "fraction": SHARE,
}


def check_map(values: Mapping[str, Any], prefix: str = "") -> None:
    """The rules that tie a map's options together. One side alone stands for a square."""
    if not (sides := [values[side] for side in ("rows", "cols") if values[side] != "auto"]):
        return
    rows, cols = sides[0], sides[-1]
    if rows * cols > MAX_NODES:
        raise UserError(
            f"a {rows} × {cols} map has {rows * cols:,} nodes, above the limit of {MAX_NODES:,}; "
            f"lower {prefix}rows or {prefix}cols"
        )
    if values["toroidal"] and values["topology"] == "hexagonal" and rows % 2:
        raise UserError(f"a hexagonal torus only closes with an even {prefix}rows, not {rows}")


def suits_lsa(metric: str, dense: bool) -> bool:
    """Whether a map gains from LSA. Manhattan and Jaccard compare amounts, which have no sign."""
    return not dense and metric not in ("manhattan", "jaccard")
