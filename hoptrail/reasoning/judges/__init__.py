"""Who makes the decisions of the loops."""
