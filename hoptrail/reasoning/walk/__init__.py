"""The walk: the graph picks what to read, and the text picks where to go on. See docs/walk.md."""
