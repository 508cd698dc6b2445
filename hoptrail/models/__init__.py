"""The encoder, the reranker and the chat model."""
