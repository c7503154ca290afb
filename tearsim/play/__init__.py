"""Playing with the solver: bots, advice, the coach, simulated games and wobble trials."""
