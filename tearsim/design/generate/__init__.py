"""Generating new sheets from a seed."""
