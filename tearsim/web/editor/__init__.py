"""Private. The sheet editor's server. The page holds the draft and sends it with each question."""
