"""SVG in and out: sheets, tears and the art of kinds."""
