"""Parts of the Challenge page."""
