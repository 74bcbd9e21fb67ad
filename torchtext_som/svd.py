"""Randomised truncated SVD (Halko, Martinsson and Tropp, 2011), for LSA and the PCA start."""

import numpy as np
import torch
from torch import Tensor

from torchtext_som import distributed
from torchtext_som.matrix import Rows, allocate, product, workspace

_OVERSAMPLING = 10
# Up to this many values, the rows are less to send than the sums of six iterations would be.
SMALL = 1 << 25


def principal_axes(
    rows: Rows, k: int, *, iterations: int, seed: int, center: bool = False
) -> Tensor:
    """The top right singular vectors, features × k. Those beyond the matrix's rank are zero.

    They do not depend on how processes share the rows, since a map trained on them would amplify
    any difference: a small matrix is gathered, and a large one is summed in float64.
    """
    if rows.entries() > SMALL:
        return _iterate(rows, k, iterations, seed, center, exact=True)
    rows = rows.gathered()
    with distributed.sharded(False):
        return _iterate(rows, k, iterations, seed, center, exact=False)


def _iterate(rows: Rows, k: int, iterations: int, seed: int, center: bool, exact: bool) -> Tensor:
    documents = sum(distributed.gather(len(rows)))
    size = min(k + _OVERSAMPLING, rows.width, documents)
    # Random bytes serve as well as Gaussians, are faster to draw, and do not depend on the device.
    noise = np.random.default_rng(seed).integers(-127, 128, (rows.width, size), np.int8)
    axes = torch.from_numpy(noise).to(rows.device, torch.float32)
    # Orthonormalising costs more than a sparse product, so it is done on the shorter side.
    few_documents = documents < rows.width and not exact
    for step in range(iterations + 1):
        scores = rows @ axes
        if center:
            scores -= distributed.total(scores.sum(0)) / documents
        if few_documents:
            scores = product(scores, _whitening(_gram(scores), size))
        axes = _exact_total(rows, scores) if exact else rows.transposed_times(scores)
        del scores
        if step == iterations or not few_documents:
            axes = product(axes, _whitening(_gram(axes), k if step == iterations else size))
    return axes


def _exact_total(rows: Rows, scores: Tensor) -> Tensor:
    """Xᵀ @ scores over all processes. The scores are cut to half precision's 11 bits, which a
    power iteration does not notice, and which leaves float64 room to add the products exactly."""
    total = scores.new_zeros(rows.width, scores.shape[1], dtype=torch.float64)
    scores.view(torch.int32).add_(1 << 12).bitwise_and_(-1 << 13)
    for span, block in rows.chunks():  # a block at a time, since float64 is twice the size
        wide = allocate(len(block), scores.shape[1], rows.device, torch.float64)
        total += block.transposed_times(wide.copy_(scores[span]))
    return distributed.total(total).float()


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
    # Smaller values are float32 rounding, not directions of the data.
    scales = torch.where(values > 1e-13 * values[0], values.rsqrt(), 0)
    return (vectors * signs * scales).to(gram.device, torch.float32)
