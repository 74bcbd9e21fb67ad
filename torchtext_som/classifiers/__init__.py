"""Classifiers for single-label and multi-label data."""

from torchtext_som.classifiers.bayes import MultinomialNB
from torchtext_som.classifiers.som import SOMClassifier
from torchtext_som.classifiers.svm import LinearSVM

__all__ = ["LinearSVM", "MultinomialNB", "SOMClassifier"]
