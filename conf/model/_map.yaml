# The map's options, shared by som and som_classifier.
rows: auto # about 5√documents nodes, up to 32 × 32; one side alone gives a square
cols: auto
epochs: 20
update: batch # or online: Kohonen's rule, one update per document
init: pca # or sample, random
topology: rectangular # or hexagonal
toroidal: false
neighborhood: gaussian # or bubble
sigma: auto # the first epoch's radius, in nodes; auto is a third of the longer side
sigma_end: 0.6 # the last epoch's radius
learning_rate: 0.1 # for update=online
