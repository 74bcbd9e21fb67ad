import pytest

from torchtext_som.terms import concepts, counts, ngrams, tokens, vectorizer


@pytest.fixture
def small_chunks(monkeypatch):
    """Make a few documents span many batches and chunks."""
    monkeypatch.setattr(tokens, "_BATCH_TEXTS", 7)
    monkeypatch.setattr(tokens, "_BATCH_CHARACTERS", 100)
    for module in (concepts, counts, ngrams, vectorizer):
        monkeypatch.setattr(module, "CHUNK", 64)
