"""The notebook's board."""

TEXTS = {
    "button.roll": ("Roll", "Бросить"),
    "button.bank": ("Bank", "Записать"),
    "button.hint": ("Hint", "Подсказка"),
    "button.resume": ("Continue", "Продолжить"),
    "button.open": ("Open", "Открыть"),
    "button.yes": ("Yes", "Да"),
    "button.no": ("No", "Нет"),
    "button.pause": ("Pause", "Пауза"),
    "board.paused": ("Press Roll, and the bot goes on.", "Нажмите «Бросить», и бот продолжит."),
    "board.pick": ("Click the dice that you keep.", "Нажмите на кубики, которые откладываете."),
    "board.wait": ("It is the bot's turn.", "Сейчас ходит бот."),
    "board.handover": ("The turn passes.", "Переход хода."),
    "board.idle": ("This die does not score.", "Этот кубик не даёт очков."),
    "board.chance": ("chance to win", "шанс на победу"),
    "board.chance.later": ("a hint finds the chances", "шансы покажет подсказка"),
    "board.chance.soon": ("finding the chances...", "считаю шансы..."),
    "board.next": ("These apply from the next game.", "Действуют со следующей партии."),
    "board.bot": ("bot", "бот"),
    "board.sure": (
        "Leave the unfinished game, and start a new one?",
        "Оставить незаконченную партию и начать новую?",
    ),
    "board.older": ("Unfinished games", "Незаконченные партии"),
    "board.needs_bot": (
        "To continue the game against {bot}, give that bot to the board again.",
        "Чтобы продолжить партию против {bot}, передайте доске этого бота снова.",
    ),
    "board.other_game": (
        "{path} was played with real dice, or under other rules or players",
        "партия {path} сыграна настоящими кубиками, по другим правилам или другими игроками",
    ),
    "board.bad_pause": (
        "pause must be from 0 to 60 seconds",
        "пауза должна быть от 0 до 60 секунд",
    ),
}
