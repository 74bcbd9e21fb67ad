"""The start of every document, packed so that millions take little memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_LENGTH = 300  # characters


@dataclass(frozen=True)
class Excerpts(Sequence[str]):
    data: np.ndarray  # UTF-8
    ends: np.ndarray

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, index: Any) -> Any:
        index = range(len(self))[index]
        return self.data[self.ends[index - 1] if index else 0 : self.ends[index]].tobytes().decode()


class ExcerptWriter:
    def __init__(self) -> None:
        self.data = bytearray()
        self.lengths: list[int] = []

    def add(self, texts: Sequence[str]) -> None:
        starts = [
            (text if len(text) <= _LENGTH else text[:_LENGTH] + "…").encode(errors="replace")
            for text in texts
        ]
        self.data += b"".join(starts)
        self.lengths += map(len, starts)

    def result(self) -> Excerpts:
        return Excerpts(np.frombuffer(self.data, np.uint8), np.cumsum(self.lengths, dtype=np.int64))
