"""Arrays derived from the stores of record, for speed. They can always be rebuilt."""
