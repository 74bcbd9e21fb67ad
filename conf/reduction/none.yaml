# The model sees the weighted terms.
name: none
