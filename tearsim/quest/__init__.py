"""The rules: icons, sheets, cards, scoring and the three-round game. No file, screen or clock. Private."""
