# The counts as they are.
name: counts
