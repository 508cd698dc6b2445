"""Readers of prose and tables."""
