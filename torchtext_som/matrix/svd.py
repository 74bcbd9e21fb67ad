"""Randomised truncated SVD (Halko, Martinsson and Tropp, 2011), for LSA and the PCA start."""

import numpy as np
import torch
from torch import Tensor

from torchtext_som.matrix.dense import product
from torchtext_som.matrix.memory import workspace
from torchtext_som.matrix.rows import Rows
from torchtext_som.matrix.sampling import sample

_OVERSAMPLING = 10  # spare directions, as Halko et al. advise
# Up to this many values, the rows are less to send than the sums of every iteration would be.
SMALL = 1 << 25
_FULL_PASSES = 2  # over all rows, after the start from a sample
_LEAST_SAMPLE = 10  # rows for each component
_CACHED_WIDTH = 64  # sizes chunks so that their scores stay in the cache
_NOISE = 1e-13  # smaller shares of the top eigenvalue are float32 rounding, not directions


def shared_axes(rows: Rows, k: int, *, iterations: int, seed: int) -> Tensor:
    """`principal_axes` of the rows of all processes.

    A map trained on the result would amplify any dependence on how the rows are shared out. So a
    small matrix is gathered; a large one starts from a sample, and is then summed in float64.
    """
    if (entries := rows.entries) <= SMALL:
        return principal_axes(rows.gathered(), k, iterations=iterations, seed=seed)
    count = max(rows.documents * SMALL // (2 * entries), _LEAST_SAMPLE * k)
    size = k + _OVERSAMPLING
    axes = principal_axes(sample(rows, count, seed), size, iterations=iterations, seed=seed)
    for _ in range(_FULL_PASSES):
        sums = axes.new_zeros(axes.shape, dtype=torch.float64)
        for _, block in rows.chunks(_CACHED_WIDTH):
            block.add_transposed_times((block @ axes).double(), sums)
        axes = rows.total(sums).float()
        axes = product(axes, _whitening(_gram(axes), size))
    return axes[:, :k].contiguous()


def principal_axes(
    rows: Rows, k: int, *, iterations: int, seed: int, center: bool = False
) -> Tensor:
    """The top right singular vectors, features × k. Those beyond the matrix's rank are zero."""
    size = min(k + _OVERSAMPLING, rows.width, len(rows))
    # Random bytes serve as well as Gaussians, are faster to draw, and do not depend on the device.
    noise = np.random.default_rng(seed).integers(-127, 128, (rows.width, size), np.int8)
    axes = torch.from_numpy(noise).to(rows.device, torch.float32)
    # Orthonormalising costs more than a sparse product, so it is done on the shorter side.
    few_documents = len(rows) < rows.width
    for step in range(iterations + 1):
        scores = rows @ axes
        if center:
            scores -= scores.mean(0)
        if few_documents:
            scores = product(scores, _whitening(_gram(scores), size))
        axes = rows.transposed_times(scores)
        del scores
        if step == iterations or not few_documents:
            axes = product(axes, _whitening(_gram(axes), k if step == iterations else size))
    return axes


def _gram(matrix: Tensor) -> Tensor:
    """In float64, because the Gram matrix squares the condition number."""
    gram = matrix.new_zeros(matrix.shape[1], matrix.shape[1], dtype=torch.float64)
    for part in matrix.split(max(workspace(matrix.device) // matrix.shape[1], 1)):
        part = part.double()
        gram.addmm_(part.T, part)
    return gram


def _whitening(gram: Tensor, k: int) -> Tensor:
    """What turns a matrix with this Gram matrix into its top `k` left singular vectors."""
    values, vectors = torch.linalg.eigh(gram.cpu())
    values, vectors = values.flip(0)[:k], vectors.flip(1)[:, :k]
    signs = vectors.gather(0, vectors.abs().argmax(0, keepdim=True)).sign()
    scales = torch.where(values > _NOISE * values[0], values.rsqrt(), 0)
    return (vectors * signs * scales).to(gram.device, torch.float32)
