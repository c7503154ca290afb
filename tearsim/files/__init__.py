"""Reads and writes files for every format: encodings, whole writes, strict JSON, CSV and workbooks. Private."""
