"""Private. A designer's tools: generate, check and balance."""
