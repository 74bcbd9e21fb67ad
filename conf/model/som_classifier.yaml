defaults: [_map]

name: som_classifier
