"""Blueprints from example questions (C1 to C3)."""
