"""`matchup` still imports this from here."""

from solvers.policy.table import encode as encode
