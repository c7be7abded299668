"""The only importers of numba's internals: caching, vectors, generated rows and threads."""
