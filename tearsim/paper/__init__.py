"""Tears paper into pieces, exactly or with an unsteady hand. It knows no game. Private."""
