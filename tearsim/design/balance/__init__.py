"""A designer's report: par is solved for every deal, then read for what to change."""
