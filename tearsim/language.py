"""Translation of what players read."""
