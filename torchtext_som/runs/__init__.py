"""A run or a sweep, from plain settings to a folder. Nothing here prints or knows Hydra."""
