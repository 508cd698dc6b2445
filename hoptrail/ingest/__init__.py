"""From files to chunks, mentions and vectors."""
