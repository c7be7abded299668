"""The statistics of many games."""

TEXTS = {
    "work.reading": ("Reading games", "Читаю партии"),
    "stats.none": ("No games have been played yet.", "Сыгранных партий пока нет."),
    "stats.games": ("{count:games}:", "{count:games}:"),
    "stats.games.last": (
        "The last {shown} of {count:games}:",
        "Всего {count:games}, последние {shown}:",
    ),
    "stats.players": (
        "Error is the chance to win given up at each decision, on average; it is exact.",
        "Ошибка: сколько шанса на победу теряет одно решение, в среднем (точный расчёт).",
    ),
    "stats.against": ("Against the bots:", "Против ботов:"),
    "stats.trend": ("Error for each decision, over time:", "Ошибка на одно решение, со временем:"),
    "stats.mistakes": ("The commonest mistakes:", "Самые частые ошибки:"),
    "stats.unfinished": ("unfinished", "не окончена"),
    "stats.draw": ("a draw", "ничья"),
    "stats.date": ("Date", "Дата"),
    "stats.seats": ("Players", "Игроки"),
    "stats.winner": ("Winner", "Победитель"),
    "stats.count": ("Games", "Партий"),
    "stats.span": ("Games", "Партии"),
    "stats.wins": ("Wins", "Побед"),
    "stats.losses": ("Losses", "Поражений"),
    "stats.error": ("Error", "Ошибка"),
    "stats.bot": ("Bot", "Бот"),
    "stats.kind": ("Mistake", "Что не так"),
    "stats.times": ("Times", "Раз"),
    "stats.cost": ("Mean loss", "Средняя потеря"),
}
