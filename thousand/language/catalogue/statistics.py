"""The texts of `thousand stats`. A table's text ends with its column headings, parted by `|`."""

TEXTS = {
    "work.reading": ("Reading games", "Читаю партии"),
    "work.weighing": ("Weighing decisions", "Оцениваю решения"),
    "stats.bot": ("{name} (bot)", "{name} (бот)"),
    "stats.none": ("No games have been played yet.", "Сыгранных партий пока нет."),
    "stats.games": ("{count:games}:\nDate|Winner|Scores", "{count:games}:\nДата|Победитель|Счёт"),
    "stats.games.last": (
        "The last {shown} of {count:games}:\nDate|Winner|Scores",
        "Всего {count:games}, из них показано {shown}:\nДата|Победитель|Счёт",
    ),
    "stats.unfinished": ("unfinished", "не окончена"),
    "stats.draw": ("a draw", "ничья"),
    "stats.totals": (
        "Totals:\nPlayer|Games|Wins|Losses|Best turn",
        "Итоги:\nИгрок|Партий|Побед|Поражений|Лучший ход",
    ),
    "stats.effects": (
        "Under the folk rules:\nPlayer|Bolts|Trucks|Overtakes|Falls",
        "По народным правилам:\nИгрок|Болтов|Самосвалов|Обгонов|Падений",
    ),
    "stats.against": (
        "Against each opponent:\nPlayer|Opponent|Games|Wins|Their wins",
        "Против каждого соперника:\nИгрок|Соперник|Партий|Побед|Побед соперника",
    ),
    "stats.undos": (
        "Moves that were taken back:\nPlayer|Undos",
        "Отменённые ходы:\nИгрок|Отмен",
    ),
    "stats.errors": (
        "Error is the chance to win given up at each decision, on average.\n{accuracy}\n"
        "Player|Decisions|Error",
        "Ошибка — насколько одно решение в среднем снижает шанс на победу.\n{accuracy}\n"
        "Игрок|Решений|Ошибка",
    ),
    "stats.exact": ("It is exact.", "Расчёт точный."),
    "stats.estimated": (
        "In games of more than two players it is an estimate.",
        "В партиях, где игроков больше двух, это оценка.",
    ),
    "stats.trend": (
        "Error for each decision, over time:\nPlayer|Games|Error",
        "Как менялась средняя ошибка:\nИгрок|Партии|Ошибка",
    ),
    "stats.mistakes": (
        "The commonest mistakes:\nPlayer|Mistake|Times|Mean loss",
        "Самые частые ошибки:\nИгрок|Что не так|Раз|Средняя потеря",
    ),
    "stats.bad_out": (
        "{path}: statistics are written as .csv or .xlsx",
        "{path}: статистику можно записать в .csv или .xlsx",
    ),
    "stats.unweighed": (
        "the errors of some games are left out: {cause}",
        "ошибки некоторых партий не учтены: {cause}",
    ),
}
