"""A sample of rows that every process agrees on."""

import numpy as np
import torch

from torchtext_som.matrix.rows import Rows, join
from torchtext_som.matrix.sharding import stacked


def sample(rows: Rows, count: int, seed: int) -> Rows:
    """Up to `count` distinct, non-empty rows, the same on every process.

    They are drawn by a seeded hash of their content, so neither the order of the documents nor
    the way they are shared among processes changes the draw.
    """
    weights = np.random.default_rng(seed).random((rows.width, 16), np.float32)
    filled = (rows.power_sums(2) > 0).nonzero()[:, 0]
    table = torch.from_numpy(weights).to(rows.device)
    # Two projections, because different rows often share one float32. A dense product rounds by
    # the shape of its block, unless it is taken in float64.
    sums = join(
        block @ table if rows.is_sparse else (block.values.double() @ table.double()).float()
        for _, block in rows.chunks(0 if rows.is_sparse else rows.width)
    )
    high, low = sums[filled, :2].view(torch.int32).long().T
    keys, order = ((high * 2_654_435_761 % 2**32) << 31 | low % 2**31).sort(stable=True)
    is_first = torch.cat([keys[:1] == keys[:1], keys[1:] != keys[:-1]])
    chosen, by_row = filled[order[is_first][:count]].sort()
    shards = rows.gather((keys[is_first][by_row].cpu().numpy(), rows.take(chosen).to_host()))
    first = np.unique(np.concatenate([keys for keys, _ in shards]), return_index=True)[1]
    return Rows.common(stacked([part for _, part in shards])[first[:count]], rows.device)
