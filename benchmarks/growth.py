"""Larger jobs: whether time grows faster than the job does."""

from collections.abc import Iterator

from benchmarks.measure import Figure, alone

_FIELD = """
import random
def field(count, chance=random.Random(1)):
    limits = ([chance.randrange(5, 500, 5) for _ in range(5)] for _ in range(count))
    return ["by-dice:" + ",".join(map(str, five)) for five in limits]
th.tournament(["threshold:400..450"])
"""
_SIMULATE = 'th.simulate("threshold:30", "threshold:40", games={}, seed=1)'


def figures() -> Iterator[Figure]:
    solves = {
        target: (f"solve(th.Rules(target={target}))", "solve()", 1 if target > 2000 else 11)
        for target in (500, 1000, 2000, 10_000)
    }
    yield from _series("a solve to {:,}", solves, power=3)
    fields = {count: (f"th.tournament(field({count}))", _FIELD, 1) for count in (100, 1000)}
    yield from _series("a round robin of {:,}", fields, power=2)
    runs = {
        games: (_SIMULATE.format(games), _SIMULATE.format(1), 1 if games > 10**6 else 5)
        for games in (10**6, 10**8)
    }
    yield from _series("{:,} games", runs, power=1)


def _series(name: str, jobs: dict[int, tuple[str, str, int]], power: int) -> Iterator[Figure]:
    """Each job beside the smallest one's time, scaled by this power of its size."""
    (least, (base, memory)), *larger = ((size, alone(*job)) for size, job in jobs.items())
    yield Figure(name.format(least), base, "{:,.3f} s", f"{memory:,.0f} MB")
    for size, (seconds, memory) in larger:
        beside = f"{memory:,.0f} MB; {base * (size / least) ** power:,.2f} s by scaling"
        yield Figure(name.format(size), seconds, "{:,.3f} s", beside)
