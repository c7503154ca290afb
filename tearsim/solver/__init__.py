"""The search for the best tears."""
