import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize


def make_corpus(documents=400, classes=5, terms=300):
    """Unit-length counts with Zipf's law, in classes of unequal size that overlap."""
    random = np.random.default_rng(0)
    y = np.minimum(random.geometric(1.5 / classes, documents), classes) - 1
    topics = random.gamma(1, size=(classes, terms)) / np.arange(1, terms + 1)
    counts = random.multinomial(25, normalize(topics, "l1")[y])
    return sparse.csr_matrix(normalize(counts)), y


@pytest.fixture(scope="session")
def corpus():
    return make_corpus()


@pytest.fixture(scope="session")
def many_classes():
    return make_corpus(600, 24)
