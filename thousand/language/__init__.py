"""The catalogue of English and Russian texts, and the messages that are made from it."""
