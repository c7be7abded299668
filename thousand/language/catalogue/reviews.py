"""The texts of the review of one game."""

TEXTS = {
    "work.reviewing": ("Reviewing", "Разбираю партию"),
    "review.balance": (
        "{name} began with {start:.1%}. The difference in luck made {luck:+.1%} and the "
        "difference in errors {error:+.1%}, which gives {result:.1%}.",
        "{name}: {start:.1%} в начале. Разница в удаче дала {luck:+.1%}, разница в ошибках "
        "{error:+.1%}, итого {result:.1%}.",
    ),
    "review.balance.totals": (
        "{name} began with {start:.1%}. Those turns made {totals:+.1%}, the difference in luck "
        "{luck:+.1%} and the difference in errors {error:+.1%}, which gives {result:.1%}.",
        "{name}: {start:.1%} в начале. Эти ходы дали {totals:+.1%}, разница в удаче "
        "{luck:+.1%}, разница в ошибках {error:+.1%}, итого {result:.1%}.",
    ),
    "review.passed_over": (
        "The review passes over {count:turns} typed as a total or set by hand, whose rolls are "
        "not known.",
        "В разбор не входят ходы, введённые суммой, и счёт, поставленный вручную: всего {count}.",
    ),
    "review.estimated": (
        "With more than two players these figures are estimates, and add up to no result.",
        "Игроков больше двух, поэтому числа приблизительны, и их сумма не равна итогу партии.",
    ),
    "review.chart": ("The chance of {name}, move by move:", "{name}: шанс на победу, ход за ходом"),
    "review.chart.estimated": (
        "The estimated chance of {name}, move by move:",
        "{name}: примерный шанс на победу, ход за ходом",
    ),
    "review.whose": (
        "The scores are in this order: {names}. Luck and loss are the mover's.",
        "Счёт указан в таком порядке: {names}. Удача и потеря относятся к тому, кто ходит.",
    ),
    "review.whose.chance": (
        "Win is always the chance of {name}.",
        "В столбце «Шанс» — шанс на победу одного игрока: {name}.",
    ),
    "review.worst": ("The worst mistakes:", "Главные ошибки:"),
    "review.flawless": ("Nobody made a mistake.", "Ошибок не было."),
    "review.no_decisions": ("There were no decisions to review.", "Решений для разбора не было."),
    "review.mistake": (
        "{loss:.2%}  {name}, on {me} against {opponent}, holding {turn}, rolled {roll}",
        "{loss:.2%}  {name}, счёт {me} против {opponent}, набрано {turn}, бросок {roll}",
    ),
    "review.better": ("Played: {played}. Better: {better}.", "Сыграно: {played}. Лучше: {better}."),
    "review.keep": ("keep {keep}", "отложить {keep}"),
    "review.bank": ("bank +{points}", "запись +{points}"),
    "review.total": ("total +{points}", "сумма +{points}"),
    "review.set": ("set to {score}", "поставлено {score}"),
    "review.bust": ("bust", "мимо"),
    "review.legend.mistake": ("the worst mistakes", "главные ошибки"),
    "review.legend.steps": ("rolls and moves", "броски и ходы"),
    "kind.wrong dice": ("wrong dice", "не те кубики"),
    "kind.stopped too soon": ("stopped too soon", "ранняя запись"),
    "kind.rolled too long": ("rolled too long", "лишний бросок"),
}
