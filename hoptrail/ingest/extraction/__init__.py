"""Typed relations from text, by the chat model."""
