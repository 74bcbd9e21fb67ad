# A map whose nodes answer with the labels of their documents.
defaults: [_som_classifier]
name: som_classifier
