"""The values and settings that all layers share."""
