"""Private. Tears, links, pieces, limits and wobble. Knows no game."""
