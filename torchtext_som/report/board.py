"""What a run writes for TensorBoard."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Self

import numpy as np
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.plugins.hparams.summary_v2 import hparams_pb
from tensorboard.plugins.text.summary_v2 import text_pb
from torch.utils.tensorboard import SummaryWriter

from torchtext_som.report.descriptions import DESCRIPTIONS
from torchtext_som.report.lattice import Lattice
from torchtext_som.report.painter import paint, painted
from torchtext_som.report.text import one_line
from torchtext_som.support.atomic import write_text

# The projector's page computes in the browser, and itself cuts wider vectors to 200 dimensions.
PROJECTED_DIMENSIONS = 200
_LARGEST_TABLE, _MOST_MISTAKES = 32, 50  # classes, and pairs of them, that a reader takes in
_MARKUP = re.compile(r"[!#&*+<>\[\\\]_`~=|-]|(?<=^\d)\.|(?<=^\d\d)\.|\.(?= )")


class Board:
    """The TensorBoard log of one run, as a context manager. Pictures are written as it closes,
    and `note` is told of any that could not be drawn."""

    def __init__(self, folder: Path | str, note: Callable[[str], object] = print) -> None:
        self.folder, self._note = Path(folder), note
        self._writer: Any = SummaryWriter(str(folder))
        self._last_steps: dict[str, int] = {}
        self._pictures: list[tuple[str, Iterable[int], Future[list[bytes]]]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *details: object) -> None:
        with self._writer:
            for tag, steps, files in () if error else self._pictures:
                for step, png in zip(steps, painted(files, tag, self._note) or (), strict=False):
                    self._add(tag, step, image=Summary.Image(encoded_image_string=png))

    def scalars(self, values: Mapping[str, float], step: int) -> None:
        for tag, value in values.items():
            self._add(tag, step, simple_value=value)
            self._last_steps[tag] = step
        self._writer.flush()  # so that an open TensorBoard follows the run

    def results(self, figures: Mapping[str, float]) -> None:
        """End each curve at its final figure, on the last step of the curves that have one."""
        step = max(self._last_steps.get(tag, 0) for tag in figures)
        self.scalars({k: v for k, v in figures.items() if self._last_steps.get(k) != step}, step)

    def hparams(self, params: Mapping[str, float | str], score: str, value: float) -> None:
        """Enter the run in the HParams page, which takes each figure from its last scalar.

        The page opens on the first options by name that differ between runs, so a star puts the
        score among them. An experiment summary could order the columns, but TensorBoard would take
        that of one sweep for every sweep in its folder.
        """
        row = {key: one_line(v) if isinstance(v, str) else v for key, v in params.items()}
        # With no id, the run goes by its folder.
        self._writer.file_writer.add_summary(hparams_pb(row | {f"* {score}": value}, trial_id=""))

    def text(self, tag: str, rows: Sequence[str | Sequence[object]], step: int = 0) -> None:
        """Show lines, or rows of cells, as a table. Nothing in them is read as markup."""
        if table := [[row] if isinstance(row, str) else list(row) for row in rows]:
            width = max(map(len, table))
            cells = [list(map(_literal, row + [""] * (width - len(row)))) for row in table]
            self._writer.file_writer.add_summary(text_pb(tag, cells, DESCRIPTIONS.get(tag)), step)

    def u_matrices(self, lattice: Lattice, steps: Mapping[int, np.ndarray]) -> None:
        """Draw each step's value per node, all on one colour scale."""
        self._pictures.append(("u_matrix", steps, paint("u_matrices", lattice, steps)))

    def topics(
        self,
        lattice: Lattice,
        steps: Mapping[int, np.ndarray],
        names: Sequence[str],
        final: np.ndarray,
    ) -> None:
        """Draw each step's topic per node, or −1 for none, in the colours of the finished map,
        whose topic per node is `final`."""
        self._pictures.append(("topics", steps, paint("topics", lattice, steps, names, final)))

    def confusion(self, matrix: np.ndarray, classes: Sequence[object], step: int = 0) -> None:
        """Show counts of true (rows) by predicted (columns) classes, as a picture and as text."""
        names = [str(name) for name in classes]
        self._pictures.append(("confusion_matrix", [step], paint("confusion", matrix, names)))
        if len(names) <= _LARGEST_TABLE:
            rows = [[name, *counts] for name, counts in zip(names, matrix, strict=True)]
            self.text("confusion_table", [["true \\ predicted", *names], *rows], step)
        true, predicted = np.nonzero(matrix)
        true, predicted = true[true != predicted], predicted[true != predicted]
        worst = np.argsort(-matrix[true, predicted].astype(int), kind="stable")[:_MOST_MISTAKES]
        pairs = zip(true[worst], predicted[worst], strict=True)
        mistakes = [[names[t], names[p], matrix[t, p]] for t, p in pairs]
        self.text("commonest_mistakes", [["true", "predicted", "documents"], *mistakes], step)

    def _add(self, tag: str, step: int, **content: Any) -> None:
        """`add_scalar` and `add_image` take no description."""
        about = {"summary_description": DESCRIPTIONS.get(tag.rpartition("/")[2])}
        summary = Summary(value=[Summary.Value(tag=tag, metadata=about, **content)])
        self._writer.file_writer.add_summary(summary, step)


def write_projector(
    folder: Path, vectors: np.ndarray, columns: Mapping[str, Sequence[object]]
) -> None:
    """Show a point per vector, described by its entry in each of two or more named columns."""
    lines = [columns, *zip(*columns.values(), strict=True)]
    # A blank line would be skipped, and shift every later row onto the wrong point.
    table = ("\t".join(one_line(str(cell)) or "-" for cell in line) for line in lines)
    write_text(folder / "projector" / "nodes.tsv", "\n".join(table) + "\n")
    points = _principal_coordinates(np.asarray(vectors, np.float32))
    np.savetxt(folder / "projector" / "codebook.tsv", points, "%.4g", "\t")
    write_text(
        folder / "projector_config.pbtxt",
        'embeddings { tensor_name: "codebook" tensor_path: "projector/codebook.tsv"'
        ' metadata_path: "projector/nodes.tsv" }\n',
    )


def _literal(cell: object) -> bytes:
    """Character references show as their character, whether or not Markdown is switched on."""
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", one_line(str(cell))).encode()


def _principal_coordinates(vectors: np.ndarray) -> np.ndarray:
    """Cut wide vectors to their leading directions, which keeps angles and distances best."""
    if vectors.shape[1] <= PROJECTED_DIMENSIONS:
        return vectors
    sketch = np.random.default_rng(0).standard_normal((len(vectors), PROJECTED_DIMENSIONS))
    basis = np.linalg.qr(vectors @ (vectors.T @ sketch.astype(np.float32)))[0]
    within = basis.T @ vectors
    energies, directions = np.linalg.eigh(within @ within.T)
    return (basis @ directions * np.sqrt(energies.clip(min=0)))[:, ::-1]
