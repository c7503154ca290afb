"""`balance`: solves every deal of a game, rates the layout and the cards, and says what to change."""
