"""A reader for each file format. All yield chunks of a table."""
