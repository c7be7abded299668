"""The texts of advice on a move, and the column headings of advice and reviews."""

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
        "Набрано {turn:points}, для броска есть {left:dice}.",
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
    "advice.score_or_dice": (
        "{number} is read as dice; if it is another player's score, repeat --opponent before it",
        "{number} прочитано как кубики; если это счёт ещё одного игрока, повторите --opponent",
    ),
    "advice.roll_or_dice": (
        "give either the dice of a roll, such as 1 5 2 3 3, or --dice-left",
        "укажите либо выпавшие кубики, например 1 5 2 3 3, либо --dice-left",
    ),
    "advice.bank_does": ("A bank of {turn}: {effects}", "Запись {turn}: {effects}"),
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
    "advice.scores.several": (
        "You have {me}; the others, in the order of play, have {opponent}.",
        "У вас {me}; у соперников, по порядку хода: {opponent}.",
    ),
    "advice.rules": ("Rules: {rules}.", "Правила: {rules}."),
    "advice.estimated": (
        "With more than two players, the chances are estimates.",
        "Игроков больше двух, поэтому шансы указаны приблизительно.",
    ),
}
