"""Private. The main game's files: JSON, CSV and SVG, in and out."""
