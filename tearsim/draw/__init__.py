"""Draws sheets, torn pieces and games as pictures and animations, and prints them as PDF."""
