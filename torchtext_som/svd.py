"""Randomised truncated SVD (Halko, Martinsson and Tropp, 2011), for LSA and the PCA start."""

import numpy as np
import torch
from torch import Tensor

from torchtext_som import distributed
from torchtext_som.matrix import Rows, product, workspace

_OVERSAMPLING = 10


def principal_axes(
    rows: Rows, k: int, *, iterations: int, seed: int, center: bool = False
) -> Tensor:
    """The top right singular vectors, features × k. Those beyond the matrix's rank are zero."""
    documents = sum(distributed.gather(len(rows)))
    size = min(k + _OVERSAMPLING, rows.width, documents)
    # Random bytes serve as well as Gaussians, are drawn far faster, and do not depend on the device.
    noise = np.random.default_rng(seed).integers(-127, 128, (rows.width, size), np.int8)
    axes = torch.from_numpy(noise).to(rows.device, torch.float32)
    # Orthonormalising costs more than a sparse product, so it is done on the shorter side.
    few_documents = documents < rows.width
    for step in range(iterations + 1):
        scores = rows @ axes
        if center:
            scores -= distributed.total(scores.sum(0)) / documents
        if few_documents:
            scores = product(scores, _whitening(distributed.total(_gram(scores)), size))
        axes = distributed.total(rows.transposed_times(scores))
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
    # Smaller values are float32 rounding, not directions of the data.
    scales = torch.where(values > 1e-13 * values[0], values.rsqrt(), 0)
    return (vectors * signs * scales).to(gram.device, torch.float32)
