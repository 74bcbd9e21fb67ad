defaults: [_map]
name: som
topics: auto  # a number, or auto to choose one from the documents
merge: ward  # how nodes are joined into topics: ward or average
refine: true  # improve the topics on the documents' terms, then train the map to show them
