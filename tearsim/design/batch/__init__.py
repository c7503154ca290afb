"""Running many independent tasks: here, on worker processes or on Dask, with the same results, and resumably."""
