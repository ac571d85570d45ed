"""Parts of the Convex page."""
