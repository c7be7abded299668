"""Reinforcement learning: environments, data to learn from, and exact grades for a policy."""
