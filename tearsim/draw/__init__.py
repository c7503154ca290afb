"""Private. Figures and print-ready PDF."""
