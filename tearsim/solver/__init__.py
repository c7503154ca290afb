"""Private. The search for the best tears, and the bound beside it."""
