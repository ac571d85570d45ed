"""The Convex page's figures: what a link asks for, the scenes, and the plane that they share."""
