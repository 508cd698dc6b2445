"""One thin function per tool, and replies within their budget."""
