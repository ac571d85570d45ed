"""The Mirror page's scenes, a module each. Those of a game take a trace with three experts."""
