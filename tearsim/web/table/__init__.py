"""The table that `tearsim play` opens: its state, its journal and its routes."""
