"""The short way to a game on the site: photograph, mend, name, tune."""
