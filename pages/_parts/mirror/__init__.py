"""Parts of the Mirror page."""
