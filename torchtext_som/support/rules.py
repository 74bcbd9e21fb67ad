"""The values that options accept."""

import math
import os
from collections.abc import Callable, Container, Iterable, Mapping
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


def check(values: Mapping[str, Any], rules: Mapping[str, Rule], prefix: str = "") -> None:
    for name, rule in rules.items():
        if name in values and not rule.accepts(values[name]):
            raise UserError(f"{prefix}{name} must be {rule.wanted}, not {values[name]!r}")


def refuse_unknown(values: Iterable[str], known: Container[str], section: str) -> None:
    if unknown := [key for key in values if key not in known]:
        raise UserError(f"unknown option {section}.{unknown[0]}; --cfg job lists the options")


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
PART = Rule("a number between 0 and 1", lambda v: _is(v, Real) and 0 < v < 1)
SEED = whole(0, 2**32 - 1)
