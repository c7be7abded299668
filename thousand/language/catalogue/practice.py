"""The texts of `thousand practice`."""

TEXTS = {
    "practice.own": (
        "These are the costliest mistakes from your saved games.",
        "Это самые дорогие ошибки из ваших сохранённых партий.",
    ),
    "practice.instructive": (
        "Your saved games have no mistakes to practise, so here are some instructive positions.",
        "В сохранённых партиях нет ошибок для повторения, поэтому вот поучительные позиции.",
    ),
    "practice.none": (
        "There is nothing left to practise. Play some more games first.",
        "Повторять больше нечего. Сыграйте ещё несколько партий.",
    ),
    "practice.help": (
        "Type a number from the list, the dice to keep, bank, or quit.",
        "Введите номер из списка, кубики, которые откладываете, «записать» или «выход».",
    ),
    "practice.no_such_name": (
        "no saved game has a person called {name}",
        "в сохранённых партиях нет игрока с именем {name}",
    ),
    "practice.number": ("Position {number} of {count}", "Позиция {number} из {count}"),
    "practice.again": ("Position {number} again", "Ещё раз позиция {number}"),
    "practice.ask": ("Your move> ", "Ваш ход> "),
    "practice.right": ("Right: your move loses nothing.", "Верно: хода лучше здесь нет."),
    "practice.wrong": (
        "That loses {loss:.2%} of the chance to win. The best move: {best}.",
        "Этот ход уменьшает шанс на победу на {loss:.2%}. Лучший ход: {best}.",
    ),
    "practice.result": (
        "Right at the first try: {right} of {count}.",
        "Верно с первой попытки: {right} из {count}.",
    ),
    "practice.not_saved": ("your answer was not saved: {cause}", "ответ не сохранён: {cause}"),
}
