"""Parts of the Proof page."""
