"""The models' options.

They stand apart from the models so that the command can list and check them before it imports
torch, which takes a second.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY
from typing import Any

from torchtext_som.errors import UserError
from torchtext_som.support.estimator import Estimator
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import AUTO, FLAG, NONE, POSITIVE, SEED, SHARE, Rule, one_of, whole

MAX_NODES = 16_384
METRIC = one_of("cosine", "euclidean", "sqeuclidean", "manhattan", "jaccard")
_CLASS_WEIGHTS = Rule(
    "a mapping from labels to numbers above 0",
    lambda v: isinstance(v, Mapping) and all(map(POSITIVE.accepts, v.values())),
)
_SOM = Rule("a SOM", lambda v: isinstance(v, SOMOptions))
_FINDER = Rule("a finder such as WordMixture()", lambda v: hasattr(v, "reads_counts"))


@has_options
class ModelOptions(Estimator):
    _: KW_ONLY
    device: Any = None


@has_options
class SeededOptions(ModelOptions):
    _: KW_ONLY
    seed: int = option(0, SEED)


@has_options
class LSAOptions(SeededOptions):
    components: int = option(100, whole(1))
    _: KW_ONLY
    iterations: int = option(5, whole(0))  # of the power method
    normalize: bool = option(True, FLAG)


@has_options
class SOMOptions(ModelOptions):
    rows: int | str = option("auto", whole(1, MAX_NODES) | AUTO)
    cols: int | str = option("auto", whole(1, MAX_NODES) | AUTO)
    _: KW_ONLY
    seed: int | None = option(None, SEED | NONE)  # None is 0, unless a recipe fills in its own
    metric: str = option("cosine", METRIC)
    epochs: int = option(20, whole(1))
    update: str = option("batch", one_of("batch", "online"))
    init: str = option("pca", one_of("pca", "sample", "random"))
    topology: str = option("rectangular", one_of("rectangular", "hexagonal"))
    toroidal: bool = option(False, FLAG)
    neighborhood: str = option("gaussian", one_of("gaussian", "bubble"))
    sigma: float | str = option("auto", POSITIVE | AUTO)  # the first epoch's radius, in nodes
    sigma_end: float = option(0.6, POSITIVE)
    learning_rate: float = option(0.1, SHARE)  # of the online rule

    @property
    def given_shape(self) -> tuple[int, int] | None:
        """The rows and columns, unless both are "auto". One side alone stands for a square."""
        sides = [int(side) for side in (self.rows, self.cols) if side != "auto"]
        return (sides[0], sides[-1]) if sides else None

    def check_options(self, prefix: str = "") -> None:
        super().check_options(prefix)
        if self.given_shape is None:
            return
        rows, cols = self.given_shape
        if rows * cols > MAX_NODES:
            raise UserError(
                f"a {rows} × {cols} map has {rows * cols:,} nodes, above the limit of "
                f"{MAX_NODES:,}; lower {prefix}rows or {prefix}cols"
            )
        if self.toroidal and self.topology == "hexagonal" and rows % 2:
            raise UserError(f"a hexagonal torus only closes with an even {prefix}rows, not {rows}")


@has_options
class TopicMapOptions(SeededOptions):
    som: Any = option(None, _SOM | NONE)
    _: KW_ONLY
    topics: int | str = option("auto", whole(1) | AUTO)
    refine: bool = option(True, FLAG)
    merge: str = option("ward", one_of("ward", "average"))
    finder: Any = option(None, _FINDER | NONE)


@has_options
class SOMClassifierOptions(ModelOptions):
    som: Any = option(None, _SOM | NONE)


@has_options
class SVMOptions(ModelOptions):
    C: float = option(1.0, POSITIVE)
    _: KW_ONLY
    loss: str = option("squared_hinge", one_of("squared_hinge", "hinge"))
    class_weight: Any = option(None, NONE | one_of("balanced") | _CLASS_WEIGHTS)
    tol: float = option(1e-3, POSITIVE)
    max_iter: int = option(2000, whole(1))


@has_options
class NBOptions(ModelOptions):
    alpha: float | str = option("auto", POSITIVE | AUTO)
    _: KW_ONLY
    complement: bool = option(False, FLAG)
