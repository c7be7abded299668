"""The labels of the solver's progress bars, and the texts of its failures."""

TEXTS = {
    "work.solving": ("Solving", "Решаю игру"),
    "work.solving_once": (
        "Solving these rules; it happens once, as the answer is kept",
        "Решаю игру по этим правилам; это нужно один раз, ответ сохранится",
    ),
    "work.turns": ("Counting turns", "Считаю ходы"),
    "work.best_turn": ("Finding the best turn", "Ищу лучший ход"),
    "work.moves": ("Listing moves", "Составляю таблицу ходов"),
    "work.outcomes": ("Following turns", "Прослеживаю ходы"),
    "work.asking": ("Asking {name}", "Опрашиваю стратегию {name}"),
    "work.solution": ("solving these rules", "решение по этим правилам"),
    "work.not_converged": (
        "the solver did not converge: its residual is {residual:.3g}",
        "решение не сошлось: невязка {residual:.3g}",
    ),
    "work.too_slow": (
        "the solver did not converge: these games last about {turns:.1g} turns, "
        "which is too long for an exact answer",
        "решение не сошлось: партия длится около {turns:.1g} ходов, и точный ответ получить нельзя",
    ),
}
