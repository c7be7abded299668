"""English and Russian: the catalogue, and messages that can be said in either."""
