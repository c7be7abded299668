"""Every sentence of the play screens, in English and in Russian."""

NOUNS = {
    "points": (("point", "points"), ("очко", "очка", "очков")),
    "dice": (("die", "dice"), ("кубик", "кубика", "кубиков")),
    "numbers": (("number", "numbers"), ("число", "числа", "чисел")),
}

TEXTS = {
    "move.keep": ("keep {keep}, roll {left:dice}", "отложить {keep}, бросить {left:dice}"),
    "move.bank": ("bank {keep}", "отложить {keep} и записать"),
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
    "advice.bust": ("Nothing scores: a bust.", "Ничего не выпало: очки сгорают."),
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
    "player": ("Player", "Игрок"),
    "event.bust": (
        "Bust: nothing scores, and {name} loses {turn:points}.",
        "Ничего не выпало, очки сгорают: {name} теряет {turn}.",
    ),
    "event.bust.empty": (
        "Bust: nothing scores, and {name} loses the turn.",
        "Ничего не выпало: {name} теряет ход.",
    ),
    "event.overshoot": (
        "Overshoot: no keep fits the finish, and {name} loses {turn:points}.",
        "Перебор, очки сгорают: {name} теряет {turn}.",
    ),
    "event.overshoot.empty": (
        "Overshoot: no keep fits the finish, and {name} loses the turn.",
        "Перебор: {name} теряет ход.",
    ),
    "event.kept": (
        "{name} keeps {keep}, holds {turn} and rolls {left:dice}.",
        "{name} откладывает {keep} (набрано {turn}) и бросает {left:dice}.",
    ),
    "event.hot dice": (
        "Hot dice! {name} keeps {keep}, holds {turn} and rolls {left:dice} again.",
        "Все кубики сыграли! {name} откладывает {keep} (набрано {turn}) и бросает снова.",
    ),
    "event.banked": (
        "{name} banks {turn:points} and has {total}.",
        "{name} записывает {turn:points}, всего {total}.",
    ),
    "event.banked.only": ("{name} banks {turn:points}.", "{name} записывает {turn:points}."),
    "event.won": (
        "{name} banks {turn:points} and reaches {total}.",
        "{name} записывает {turn:points} и набирает {total}.",
    ),
    "needs.start": ("Start: {more} more to bank", "Старт: до записи ещё {more}"),
    "needs.trap": ("Trap: {more} more to bank", "Ловушка: до записи ещё {more}"),
    "needs.pit": ("Pit: {more} more to bank", "Яма: до записи ещё {more}"),
    "needs.min_bank": ("{more} more for the least bank", "до наименьшей записи ещё {more}"),
    "needs.sitting": (
        "On the barrel: only a win can be banked",
        "На бочке: записать можно только победу",
    ),
    "needs.barrel": ("{more} to the barrel", "до бочки {more}"),
    "needs.exact": ("exactly {more} to win", "до победы ровно {more}"),
    "needs.open": ("{more} to win", "до победы {more}"),
    "end.won": ("{name} wins, {high} to {low}!", "{name} побеждает со счётом {high}:{low}!"),
    "end.draw": ("A draw: nobody can reach the target.", "Ничья: цели не достичь никому."),
    "new": ("New game", "Новая игра"),
    "turn": ("{name}'s turn", "Ходит {name}"),
    "held": ("This turn: {turn:points}", "В этом ходу: {turn:points}"),
    "offer.bank": ("bank {turn}, for a score of {total}", "записать {turn:points}, станет {total}"),
    "offer.effects": ("bank {turn}: {effects}", "записать {turn:points}: {effects}"),
    "offer.win": ("bank {turn} and win", "записать {turn:points} и победить"),
    "offer.keep": ("{move} (holding {turn})", "{move} (набрано {turn})"),
    "help.short": (
        "Type a number from the list, the dice to keep, or: bank, hint, settings, help.",
        "Введите номер хода, кубики или: записать, подсказка, настройки, помощь.",
    ),
    "help.long": (
        "A number      make that move from the list\n"
        "1 5           keep those dice, and roll the rest\n"
        "roll, r       keep the most points, and roll the rest\n"
        "bank, b       bank the turn's points\n"
        "hint, h       every legal move, with its chance to win\n"
        "undo, u       take back what was typed last (with real dice only)\n"
        "new           start a new game, and choose who begins\n"
        "settings      names, bots, who begins, Start and Trap\n"
        "quit, q       leave; the game is saved",
        "Номер         сделать этот ход из списка\n"
        "1 5           отложить эти кубики и бросить остальные\n"
        "бросок, б     отложить как можно больше очков и бросить остальные\n"
        "записать, з   записать очки хода\n"
        "подсказка, п  все ходы и их шансы на победу\n"
        "отмена, о     отменить последний ввод (только с настоящими кубиками)\n"
        "новая         начать новую игру и выбрать, кто начинает\n"
        "настройки     имена, боты, кто начинает, Старт и Ловушка\n"
        "выход, в      выйти; игра сохранена",
    ),
    "puzzled": (
        "That is no move here. Type help for the list.",
        "Такого хода нет. Введите «помощь».",
    ),
    "puzzled.roll": (
        "Type {left:dice} as digits from 1 to 6.",
        "Введите {left:dice} цифрами от 1 до 6.",
    ),
    "ask.move": ("{name}> ", "{name}> "),
    "ask.roll": ("{name}, your roll of {left:dice}> ", "{name}, что выпало ({left:dice})? "),
    "ask.review": ("Review the game? [y/N] ", "Разобрать партию? [д/Н] "),
    "ask.review.real": ("Review the game? [y/N, or undo] ", "Разобрать партию? [д/Н или отмена] "),
    "ask.again": ("Another game? [y/N] ", "Ещё партию? [д/Н] "),
    "ask.resume": ("Continue it? [Y/n] ", "Продолжить её? [Д/н] "),
    "ask.resume.other": (
        "It is not the game that you asked for. Continue it instead? [y/N] ",
        "Она отличается от той, что вы просили. Всё же продолжить её? [д/Н] ",
    ),
    "ask.anyway": ("Play it anyway? [y/N] ", "Всё равно сыграть так? [д/Н] "),
    "ask.restart": (
        "They apply from the next game. Start it now? [y/N] ",
        "Они действуют со следующей партии. Начать её сейчас? [д/Н] ",
    ),
    "ask.first": (
        "Who begins? 1 {a}, 2 {b}, 3 by lot [{now}] ",
        "Кто начинает? 1 {a}, 2 {b}, 3 по жребию [{now}] ",
    ),
    "ask.setting": (
        "A number to change, or Enter to go on: ",
        "Номер пункта или Enter, если всё: ",
    ),
    "ask.name": ("The name (Enter for the usual one): ", "Имя (Enter — обычное): "),
    "ask.bot": (
        "person, easy, medium, hard, optimal or another strategy: ",
        "человек, easy, medium, hard, optimal или другая стратегия: ",
    ),
    "yes_or_no": ("Please answer y or n.", "Ответьте «д» или «н»."),
    "tutor": (
        "Tutor: that gives up {loss:.2%} of your chance to win. Better: {better}.",
        "Тренер: так вы теряете {loss:.2%} шанса на победу. Лучше: {better}.",
    ),
    "best_move": ("Best: {move} ({win:.1%} to win).", "Лучший ход: {move} (шанс {win:.1%})."),
    "undone": ("Taken back.", "Отменено."),
    "undo.none": ("There is nothing to take back.", "Отменять нечего."),
    "undo.real": ("Only with real dice can you undo.", "Отмена есть только с настоящими кубиками."),
    "unfinished": (
        "There is an unfinished game ({scores}).",
        "Есть незаконченная партия ({scores}).",
    ),
    "saved": ("The game is saved. To continue it:", "Игра сохранена. Чтобы продолжить:"),
    "saved.over": ("The game is saved. For a full review:", "Игра сохранена. Полный разбор:"),
    "not_saved": ("Not saved: {cause}", "Не сохранено: {cause}"),
    "flood": ("Too much input that is no move.", "Слишком много ввода, в котором нет ходов."),
    "settings": ("Settings", "Настройки"),
    "settings.puzzled": ("Type a number from 1 to 7.", "Введите число от 1 до 7."),
    "settings.name": ("Name {seat}", "Имя {seat}"),
    "settings.bot": ("Player {seat} is", "Игрок {seat}"),
    "settings.first": ("Who begins", "Кто начинает"),
    "settings.start": ("Start", "Старт"),
    "settings.trap": ("Trap", "Ловушка"),
    "settings.seat": ("player {seat}", "игрок {seat}"),
    "settings.lot": ("by lot", "по жребию"),
    "settings.person": ("a person", "человек"),
    "on": ("on", "вкл"),
    "off": ("off", "выкл"),
    "review.books": (
        "{name} began with {start:.1%}. Both players' luck made {luck:+.1%} and their errors "
        "{error:+.1%}, which gives {result:.1%}.",
        "{name}: {start:.1%} в начале. Удача обоих игроков дала {luck:+.1%}, их ошибки "
        "{error:+.1%}, итого {result:.1%}.",
    ),
    "review.chart": ("The chance of {name}, move by move:", "Шанс игрока {name}, ход за ходом:"),
    "review.worst": ("The worst mistakes:", "Главные ошибки:"),
    "review.flawless": ("Nobody made a mistake.", "Ошибок не было."),
    "review.mistake": (
        "{loss:.2%}  {name}, on {me} against {opponent}, holding {turn}, rolled {roll}",
        "{loss:.2%}  {name}, счёт {me}:{opponent}, набрано {turn}, бросок {roll}",
    ),
    "review.better": ("Played: {played}. Better: {better}.", "Сыграно: {played}. Лучше: {better}."),
    "card.worth": (
        "This card holds {numbers:numbers}, and wins {overall:.2%} against best play.",
        "В карточке {numbers:numbers}; против лучшей игры она выигрывает {overall:.2%}.",
    ),
    "button.roll": ("Roll", "Бросить"),
    "button.bank": ("Bank", "Записать"),
    "button.hint": ("Hint", "Подсказка"),
    "button.resume": ("Continue", "Продолжить"),
    "board.pick": ("Click the dice that you keep.", "Нажмите на кубики, которые откладываете."),
    "board.wait": ("It is the bot's turn.", "Сейчас ходит бот."),
    "board.idle": ("This die does not score.", "Этот кубик не даёт очков."),
    "board.chance": ("chance to win", "шанс на победу"),
    "board.next": ("These apply from the next game.", "Действуют со следующей партии."),
}
