"""The model judge: a chat model, with the local judge behind it for replies that stay invalid."""
