# A linear support vector machine: see docs/classifiers.md.
defaults: [_svm]
name: svm
