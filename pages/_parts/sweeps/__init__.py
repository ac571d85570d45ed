"""Parts of the Trade-off and Scaling pages."""
