"""The local judge: the encoder and rules, with no chat model. See docs/graphs.md."""
