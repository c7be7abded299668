"""Rules, events, advice and reviews in words."""
