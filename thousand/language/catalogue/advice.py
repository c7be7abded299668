"""Advice on a move, and the reason for it."""

TEXTS = {
    "advice.scores": (
        "You have {me}, the opponent {opponent}.",
        "У вас {me}, у соперника {opponent}.",
    ),
    "advice.roll": (
        "Set aside: {turn:points}. Roll: {roll}.",
        "Отложено: {turn:points}. Бросок: {roll}.",
    ),
    "advice.in_hand": (
        "In hand: {turn:points}, with {left:dice} to roll.",
        "Набрано: {turn:points}, бросать {left:dice}.",
    ),
    "advice.few": (
        "Is something missing? With nothing set aside, a roll has {dice:dice}",
        "Ничего не пропущено? Если ничего не отложено, в броске {dice:dice}",
    ),
    "advice.bust": ("Nothing scores: a bust.", "Нет очков: набранное за ход сгорает."),
    "advice.overshoot": (
        "No move is legal: the turn is lost as an overshoot.",
        "Перебор: ходов нет, очки сгорают.",
    ),
    "advice.bank": ("Bank", "Записать"),
    "advice.roll_on": ("Roll on", "Бросать"),
    "advice.no_bank": ("not allowed", "нельзя"),
    "advice.risk": (
        "The roll loses the turn {risk:.1%} of the time.",
        "Риск потерять очки хода: {risk:.1%}.",
    ),
    "best": ("best", "лучший"),
    "column.move": ("Move", "Ход"),
    "column.turn": ("Turn's points", "Очки хода"),
    "column.win": ("Win", "Шанс"),
    "column.loss": ("Loses", "Потеря"),
    "column.player": ("Player", "Игрок"),
    "column.decisions": ("Decisions", "Решений"),
    "column.error": ("Error", "Ошибки"),
    "column.luck": ("Luck", "Удача"),
    "column.scores": ("Scores", "Счёт"),
    "column.held": ("Held", "Очки"),
    "column.roll": ("Roll", "Бросок"),
    "why": ("Why: {reasons}.", "Почему: {reasons}."),
    "why.wins": ("it wins the game", "это победа"),
    "why.forced": ("no other move is legal", "других ходов нет"),
    "why.roll": (
        "rolling {left:dice} risks {turn:points}, lost {risk:.0%} of the time",
        "бросить {left:dice} — риск {risk:.0%} потерять {turn:points}",
    ),
    "why.bank": ("a bank makes {turn} safe", "запись сохранит {turn:points}"),
    "why.bank.little": ("a bank would add only {turn}", "запись дала бы всего {turn}"),
    "why.keeps": (
        "it holds {turn} with {left:dice} left and a risk of {risk:.0%}, "
        "against {other_turn} with {other_left:dice} and {other_risk:.0%}",
        "набрано {turn}, бросать {left:dice}, риск {risk:.0%}; "
        "иначе — {other_turn}, {other_left:dice} и {other_risk:.0%}",
    ),
    "why.finish": ("it leaves exactly {more} to win", "до победы останется ровно {more}"),
    "why.behind": ("the opponent needs only {more}", "сопернику осталось всего {more}"),
}
