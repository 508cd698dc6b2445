"""ToG-2 and CoG. See docs/methods.md."""
