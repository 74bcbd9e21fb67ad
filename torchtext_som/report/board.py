"""What a run writes for TensorBoard."""

import io
import json
import math
import re
import time
import uuid
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Self

import numpy as np
from PIL.Image import Image
from tensorboard.compat.proto import types_pb2
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.plugins.hparams import api_pb2
from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData
from tensorboard.summary.writer.record_writer import RecordWriter

from torchtext_som.report.images import confusion_picture, grid_picture
from torchtext_som.report.lattice import Lattice
from torchtext_som.report.svg import one_line
from torchtext_som.support.atomic import write_text

# The projector's page computes in the browser, and itself cuts wider vectors to 200 dimensions.
PROJECTED_DIMENSIONS = 200
_LARGEST_TABLE = 32
_MARKUP = re.compile(r"[!#&*+<>\[\\\]_`~=|-]|(?<=^\d)\.|(?<=^\d\d)\.|\.(?= )")


class Board:
    """The TensorBoard log of one run, as a context manager."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._started = time.time()
        name = f"events.out.tfevents.{self._started:.0f}.{uuid.uuid4().hex[:8]}"
        self._events = RecordWriter((self.folder / name).open("xb"))
        version = Event(wall_time=self._started, file_version="brain.Event:2")
        self._events.write(version.SerializeToString())
        self._last_steps: dict[str, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._events.close()

    def scalars(self, values: Mapping[str, float], step: int) -> None:
        self._add([Summary.Value(tag=t, simple_value=v) for t, v in values.items()], step)
        self._last_steps.update(dict.fromkeys(values, step))

    def text(self, tag: str, rows: Sequence[str | Sequence[object]], step: int = 0) -> None:
        """Show lines, or rows of cells, as a table. Nothing in them is read as markup."""
        table = [[row] if isinstance(row, str) else list(row) for row in rows]
        if not table:
            return
        width = max(map(len, table))
        value = Summary.Value(tag=tag)
        value.metadata.plugin_data.plugin_name = "text"
        value.tensor.dtype = types_pb2.DT_STRING
        value.tensor.tensor_shape.dim.add(size=len(table))
        value.tensor.tensor_shape.dim.add(size=width)
        for row in table:
            value.tensor.string_val.extend(map(_literal, row + [""] * (width - len(row))))
        self._add([value], step)

    def grid_image(
        self,
        tag: str,
        positions: np.ndarray,
        hexagonal: bool,
        values: np.ndarray,
        step: int,
        categorical: bool = False,
    ) -> None:
        """Draw the map with a value per node: a quantity, or with `categorical` a group."""
        picture = grid_picture(Lattice(positions, hexagonal), np.ravel(values), categorical)
        self._image(tag, picture, step)

    def confusion(self, matrix: np.ndarray, classes: Sequence[object], step: int = 0) -> None:
        """Show counts of true (rows) by predicted (columns) classes, as a picture and as text."""
        names = [str(name) for name in classes]
        self._image("confusion_matrix", confusion_picture(matrix, names), step)
        if len(names) <= _LARGEST_TABLE:
            rows = [[f"{i} {name}", *matrix[i]] for i, name in enumerate(names)]
            self.text("confusion_table", [["true \\ predicted", *names], *rows], step)
        true, predicted = np.nonzero(matrix)
        true, predicted = true[true != predicted], predicted[true != predicted]
        worst = np.argsort(-matrix[true, predicted].astype(int), kind="stable")[:50]
        pairs = zip(true[worst], predicted[worst], strict=True)
        mistakes = [[names[t], names[p], matrix[t, p]] for t, p in pairs]
        self.text("commonest_mistakes", [["true", "predicted", "documents"], *mistakes], step)

    def projector(self, vectors: np.ndarray, columns: Mapping[str, Sequence[object]]) -> None:
        """Show a point per vector, described by its entry in each of the named columns."""
        lines = [list(row) for row in zip(*columns.values(), strict=True)]
        if len(columns) > 1:  # a single column is read as having no header
            lines.insert(0, list(columns))
        # A blank line would be skipped, and shift every later row onto the wrong point.
        table = ("\t".join(one_line(str(cell)) or "-" for cell in line) for line in lines)
        write_text(self.folder / "projector" / "nodes.tsv", "\n".join(table) + "\n")
        points = _principal_coordinates(np.asarray(vectors, np.float32))
        np.savetxt(self.folder / "projector" / "codebook.tsv", points, "%.4g", "\t")
        write_text(
            self.folder / "projector_config.pbtxt",
            'embeddings { tensor_name: "codebook" tensor_path: "projector/codebook.tsv"'
            ' metadata_path: "projector/nodes.tsv" }\n',
        )

    def hparams(self, params: Mapping[str, object], metrics: Mapping[str, object]) -> None:
        """Enter the finished run in the HParams page, with those metrics that are numbers.

        No experiment summary is written: TensorBoard would take one run's columns for the whole
        sweep, whereas without one it gathers the columns of all runs.
        """
        start, end = HParamsPluginData(), HParamsPluginData()
        start.session_start_info.start_time_secs = self._started
        for name, given in params.items():
            entry = start.session_start_info.hparams[name]
            if isinstance(given, bool):
                entry.bool_value = given
            elif isinstance(given, Real) and math.isfinite(given):
                entry.number_value = float(given)
            else:
                as_json = json.dumps(given, ensure_ascii=False, default=str)
                entry.string_value = one_line(given if isinstance(given, str) else as_json)
        end.session_end_info.status = api_pb2.STATUS_SUCCESS
        end.session_end_info.end_time_secs = time.time()
        for tag, data in (("session_start_info", start), ("session_end_info", end)):
            value = Summary.Value(tag=f"_hparams_/{tag}")
            value.metadata.plugin_data.plugin_name = "hparams"
            value.metadata.plugin_data.content = data.SerializeToString()
            value.tensor.dtype = types_pb2.DT_FLOAT
            value.tensor.float_val.append(0)
            self._add([value])
        # The page shows a curve's last point, so a final score goes after the curve of its name.
        for name, score in metrics.items():
            if isinstance(score, Real):
                self.scalars({name: float(score)}, self._last_steps.get(name, -1) + 1)

    def _image(self, tag: str, picture: Image, step: int) -> None:
        png = io.BytesIO()
        picture.save(png, "PNG")
        image = Summary.Image(
            width=picture.width, height=picture.height, encoded_image_string=png.getvalue()
        )
        self._add([Summary.Value(tag=tag, image=image)], step)

    def _add(self, values: list[Summary.Value], step: int = 0) -> None:
        event = Event(wall_time=time.time(), step=step, summary=Summary(value=values))
        self._events.write(event.SerializeToString())
        self._events.flush()  # so that an open TensorBoard follows the run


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
