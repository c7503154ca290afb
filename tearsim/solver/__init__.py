"""Searches for the best tears that a hand could make, and builds advice, a coach and bots on that search."""
