"""Serves the table that `tearsim play` opens: its routes, clock, storage and background work."""
