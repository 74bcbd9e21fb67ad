# A map with topics: see docs/som.md and docs/topics.md.
defaults: [_som]
name: som
