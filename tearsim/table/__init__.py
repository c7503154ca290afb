"""The table as a value: its events, state, rules and views. It has no HTTP, threads or clock."""
