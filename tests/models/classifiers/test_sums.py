import numpy as np
import pytest
import torch

from torchtext_som.models.classifiers.sums import ColumnSums


@pytest.mark.parametrize("shape", [(0, 3), (1, 1), (127, 5), (128, 8), (1000, 3)])
def test_sums_match_numpy_and_a_product_can_feed_the_next(shape):
    a, b = np.random.default_rng(0).integers(-9, 9, (2, *shape)).astype(np.float32)
    left, right = torch.from_numpy(a), torch.from_numpy(b)
    sums = ColumnSums(left)
    found = sums((left, left), (left, right), (sums.product, right))
    np.testing.assert_array_equal(found, [(a * a).sum(0), (a * b).sum(0), (a * b * b).sum(0)])
