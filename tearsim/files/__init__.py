"""Private. What every reader and writer needs: encodings, whole writes, strict JSON and spreadsheet CSV."""
