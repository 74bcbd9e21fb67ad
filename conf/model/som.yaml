defaults: [_map]
name: som
topics: auto # a number, or auto for the one at which topics are most distinct
refine: true # find topics in the term counts and train the map to show them; false is a plain map
merge: ward # how a plain map's nodes are joined: ward for even topics, average for uneven ones
