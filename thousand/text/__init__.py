"""This package puts rules, events, advice, reviews and statistics into words."""
