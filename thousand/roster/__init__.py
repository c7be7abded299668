"""From a name, a file or a function to a strategy."""
