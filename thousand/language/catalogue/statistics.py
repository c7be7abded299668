"""The statistics of many games."""

TEXTS = {
    "work.reading": ("Reading games", "Читаю партии"),
    "work.weighing": ("Weighing decisions", "Оцениваю решения"),
    "stats.none": ("No games have been played yet.", "Сыгранных партий пока нет."),
    "stats.games": ("{count:games}:", "{count:games}:"),
    "stats.games.last": (
        "The last {shown} of {count:games}:",
        "Всего {count:games}, из них показано {shown}:",
    ),
    "stats.players": ("Totals:", "Итоги:"),
    "stats.effects": ("Under the folk rules:", "По народным правилам:"),
    "stats.against_people": (
        "Against other people (a loss is a game that they won):",
        "Против других людей (поражение — партия, которую выиграл этот соперник):",
    ),
    "stats.undos": ("Games in which moves were taken back:", "Партии, в которых отменяли ходы:"),
    "stats.errors": (
        "Error is the chance to win given up at each decision, on average; it is exact.",
        "Ошибка — насколько одно решение в среднем снижает шанс на победу (точно).",
    ),
    "stats.errors.estimated": (
        "Error is the chance to win given up at each decision, on average.\n"
        "In games of more than two players it is an estimate.",
        "Ошибка — насколько одно решение в среднем снижает шанс на победу.\n"
        "В партиях, где игроков больше двух, это оценка.",
    ),
    "stats.against": ("Against the bots:", "Против ботов:"),
    "stats.trend": ("Error for each decision, over time:", "Как менялась средняя ошибка:"),
    "stats.mistakes": ("The commonest mistakes:", "Самые частые ошибки:"),
    "stats.unfinished": ("unfinished", "не окончена"),
    "stats.draw": ("a draw", "ничья"),
    "stats.date": ("Date", "Дата"),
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
    "stats.player": ("Player", "Игрок"),
    "stats.rival": ("Opponent", "Соперник"),
    "stats.scores": ("Scores", "Счёт"),
    "stats.best_turn": ("Best turn", "Лучший ход"),
    "stats.bolts": ("Bolts", "Болтов"),
    "stats.trucks": ("Trucks", "Самосвалов"),
    "stats.overtakes": ("Overtakes", "Обгонов"),
    "stats.falls": ("Falls", "Падений"),
    "stats.bad_out": (
        "{path}: statistics are written as .csv or .xlsx",
        "{path}: статистику можно записать в .csv или .xlsx",
    ),
    "stats.unweighed": (
        "the errors of some games are left out: {cause}",
        "ошибки некоторых партий не учтены: {cause}",
    ),
}
