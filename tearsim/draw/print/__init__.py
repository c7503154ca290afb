"""Print-ready PDF: the pages of a game, in millimetres on paper."""
