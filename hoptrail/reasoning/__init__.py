"""Linking, the walk and the steps that move a trail."""
