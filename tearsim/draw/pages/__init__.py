"""The pages of a printout, in millimetres on paper."""
