"""The rule sets that have a name."""

from typing import Any

from thousand.core.groups import alike

PRESETS: dict[str, dict[str, Any]] = {
    "thousand": {},
    "folk": {
        "exact_finish": False,
        "opening": 50,
        "traps": [(200, 295), (600, 695)],
        "partial_keep": False,
        "must_roll_hot_dice": True,
        "barrel": 880,
        "bolt_fine": 100,
        "overtake_fine": 50,
        "dump_truck": 555,
        "extra_scoring": {"12345": 125, "23456": 250},
    },
    "pig": {
        "dice": 1,
        "target": 100,
        "exact_finish": False,
        "scoring": {str(face): face for face in range(2, 7)},
    },
    "farkle": {
        "dice": 6,
        "target": 10_000,
        "exact_finish": False,
        "scoring": {"1": 100, "5": 50} | alike(3, points_per_pip=100),
    },
}
