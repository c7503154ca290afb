"""Rooms: where each is kept, who is in it, and its live game."""
