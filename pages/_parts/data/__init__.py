"""The Data page: where its table comes from, what is asked of it, and the answer."""
