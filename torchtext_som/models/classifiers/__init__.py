"""Classifiers for single-label and multi-label data."""

from torchtext_som.models.classifiers.bayes import MultinomialNB
from torchtext_som.models.classifiers.som import SOMClassifier
from torchtext_som.models.classifiers.svm import LinearSVM

__all__ = ["LinearSVM", "MultinomialNB", "SOMClassifier"]
