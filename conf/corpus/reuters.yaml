_target_: torchtext_som.corpus.Reuters
subset: r8  # r8, r52, modapte (90 classes, several to a story) or all
path: null  # reuters21578.tar.gz or its unpacked folder; null downloads it once
