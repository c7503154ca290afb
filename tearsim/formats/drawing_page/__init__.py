"""The drawing page: where its boxes are, and how a photograph of it becomes drawings."""
