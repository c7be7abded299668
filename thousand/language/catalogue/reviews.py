"""The review of one game."""

TEXTS = {
    "work.reviewing": ("Reviewing", "Разбираю партию"),
    "review.books": (
        "{name} began with {start:.1%}. Both players' luck made {luck:+.1%} and their errors "
        "{error:+.1%}, which gives {result:.1%}.",
        "{name}: {start:.1%} в начале. Удача обоих игроков дала {luck:+.1%}, их ошибки "
        "{error:+.1%}, итого {result:.1%}.",
    ),
    "review.books.totals": (
        "{name} began with {start:.1%}. Those turns made {totals:+.1%}, both players' luck "
        "{luck:+.1%} and their errors {error:+.1%}, which gives {result:.1%}.",
        "{name}: {start:.1%} в начале. Эти ходы дали {totals:+.1%}, удача обоих игроков "
        "{luck:+.1%}, их ошибки {error:+.1%}, итого {result:.1%}.",
    ),
    "review.passed_over": (
        "The review passes over {count:turns} typed as a total, whose rolls are not known.",
        "Разбор пропускает ходы, введённые суммой, без бросков: {count:turns}.",
    ),
    "review.estimated": (
        "With more than two players these figures are estimates, and add up to no result.",
        "Игроков больше двух, поэтому все числа — оценки; в итог партии они не складываются.",
    ),
    "review.chart": ("The chance of {name}, move by move:", "{name}: шанс на победу, ход за ходом"),
    "review.whose": (
        "Win is always the chance of {name}. The scores, luck and loss are the mover's.",
        "В столбце «Шанс» всегда {name}. Счёт, удача и потеря относятся к тому, кто ходит.",
    ),
    "review.worst": ("The worst mistakes:", "Главные ошибки:"),
    "review.flawless": ("Nobody made a mistake.", "Ошибок не было."),
    "review.no_decisions": ("There was no decision to weigh.", "Решений для разбора не было."),
    "review.mistake": (
        "{loss:.2%}  {name}, on {me} against {opponent}, holding {turn}, rolled {roll}",
        "{loss:.2%}  {name}, счёт {me}:{opponent}, набрано {turn}, бросок {roll}",
    ),
    "review.better": ("Played: {played}. Better: {better}.", "Сыграно: {played}. Лучше: {better}."),
    "review.keep": ("keep {keep}", "отложить {keep}"),
    "review.bank": ("bank +{points}", "запись +{points}"),
    "review.total": ("total +{points}", "сумма +{points}"),
    "review.bust": ("bust", "мимо"),
    "review.legend.chance": ("the chance of {name}", "шанс: {name}"),
    "review.legend.mistake": ("the worst mistakes", "главные ошибки"),
    "review.legend.steps": ("rolls and moves", "броски и ходы"),
    "kind.wrong dice": ("wrong dice", "не те кубики"),
    "kind.stopped too soon": ("stopped too soon", "ранняя запись"),
    "kind.rolled too long": ("rolled too long", "лишний бросок"),
}
