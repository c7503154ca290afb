"""Private. Icons, sheets, cards, scoring and the three-round game. Knows no file, screen or clock."""
