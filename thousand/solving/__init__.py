"""The solved game: values, advice and the coach."""
