"""A designer's tools: creating a game, and generating, checking, rating and tuning its sheet."""
