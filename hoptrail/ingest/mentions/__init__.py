"""Candidate names in a chunk, found by how they are written. No model is involved."""
