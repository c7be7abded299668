"""Every sentence of the play screens, in English and in Russian."""

NOUNS = {
    "points": (("point", "points"), ("очко", "очка", "очков")),
    "dice": (("die", "dice"), ("кубик", "кубика", "кубиков")),
    "numbers": (("number", "numbers"), ("число", "числа", "чисел")),
    "games": (("game", "games"), ("партия", "партии", "партий")),
    "turns": (("turn", "turns"), ("ход", "хода", "ходов")),
}

TEXTS = {
    "move.keep": ("keep {keep}, roll {left:dice}", "отложить {keep}, бросить {left:dice}"),
    "move.bank": ("bank {keep}", "отложить {keep} и записать"),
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
        "Type a number from the list, the dice to keep, or: bank, hint, rules, help.",
        "Введите номер хода, кубики или: записать, подсказка, правила, помощь.",
    ),
    "help.real": (
        "Type each roll, as 1 5 2 3 3; or a whole turn, as +45 or bust.",
        "Вводите каждый бросок (1 5 2 3 3) или весь ход сразу: +45 или «мимо».",
    ),
    "help.forced": ("Enter makes this move.", "Чтобы сделать этот ход, просто нажмите ввод."),
    "help.long": (
        "A number      make that move from the list\n"
        "1 5           keep those dice, and roll the rest\n"
        "roll, r       keep the most points, and roll the rest\n"
        "bank, b       bank the turn's points\n"
        "hint, h       every legal move, with its chance to win\n"
        "Enter         make the move, if only one is legal\n"
        "+45, bust     a whole turn at once (with real dice only)\n"
        "rules         the rules in force, and the scoring table\n"
        "undo, u       take back what was typed last (with real dice only)\n"
        "new           start a new game, and choose who begins\n"
        "settings      names, bots, who begins, and the rules\n"
        "quit, q       leave; the game is saved",
        "Номер         сделать этот ход из списка\n"
        "1 5           отложить эти кубики и бросить остальные\n"
        "бросок, б     отложить как можно больше очков и бросить остальные\n"
        "записать, з   записать очки хода\n"
        "подсказка, п  все ходы и их шансы на победу\n"
        "Пустая строка сделать ход, если он единственный\n"
        "+45, мимо     весь ход сразу (только с настоящими кубиками)\n"
        "правила       действующие правила и таблица очков\n"
        "отмена, о     отменить последний ввод (только с настоящими кубиками)\n"
        "новая         начать новую игру и выбрать, кто начинает\n"
        "настройки     имена, боты, кто начинает, правила\n"
        "выход, в      выйти; игра сохранена",
    ),
    "puzzled": (
        "That is no move here. Type help for the list.",
        "Такого хода нет. Введите «помощь».",
    ),
    "puzzled.roll": (
        "Type {left:dice} as digits from 1 to 6, or the whole turn as +45 or bust.",
        "Введите {left:dice} цифрами от 1 до 6 или весь ход: +45 или «мимо».",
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
    "yes_or_no": ("Please answer y or n.", "Ответьте «д» или «н»."),
    "tutor": (
        "Tutor: that gives up {loss:.2%} of your chance to win. Better: {better}.",
        "Тренер: так вы теряете {loss:.2%} шанса на победу. Лучше: {better}.",
    ),
    "best_move": ("Best: {move} ({win:.1%} to win).", "Лучший ход: {move} (шанс {win:.1%})."),
    "undone": ("Taken back.", "Отменено."),
    "undo.none": ("There is nothing to take back.", "Отменять нечего."),
    "undo.real": ("Only with real dice can you undo.", "Отмена есть только с настоящими кубиками."),
    "total.real": (
        "Only with real dice can you type a whole turn.",
        "Весь ход сразу вводят только с настоящими кубиками.",
    ),
    "unfinished": (
        "There is an unfinished game ({scores}).",
        "Есть незаконченная партия ({scores}).",
    ),
    "saved": ("The game is saved. To continue it:", "Игра сохранена. Чтобы продолжить:"),
    "saved.over": ("The game is saved. For a full review:", "Игра сохранена. Полный разбор:"),
    "not_saved": ("Not saved: {cause}", "Не сохранено: {cause}"),
    "is_bot": ("{name} is a bot: {bot}.", "{name} — бот: {bot}."),
    "skipped": ("A saved game was skipped: {cause}", "Сохранённая партия пропущена: {cause}"),
    "bot.optimal": ("optimal", "Мастер"),
    "bot.hard": ("hard", "Знаток"),
    "bot.medium": ("medium", "Любитель"),
    "bot.easy": ("easy", "Новичок"),
    "bot.random": ("random", "Непоседа"),
    "bot.fewest-turns": ("fewest-turns", "Спринтер"),
    "bot.max-points": ("max-points", "Копилка"),
    "bot.by-dice": ("by-dice", "Счетовод"),
    "bot.catch-up": ("catch-up", "Преследователь"),
    "bot.card": ("card", "Шпаргалка"),
    "bot.threshold:": ("threshold:{numbers}", "Порог:{numbers}"),
    "bot.by-dice:": ("by-dice:{numbers}", "Счетовод:{numbers}"),
    "play.two_seats": (
        "a game has two seats, so at most two bots and two names",
        "в игре два места: не больше двух ботов и двух имён",
    ),
    "play.no_seat": (
        "two players leave no seat for a bot",
        "когда играют двое, для бота места нет",
    ),
    "play.exists": (
        "{path} exists, and a new game will not overwrite it; resume it, or pick another name",
        "файл {path} уже есть, и новая партия его не затрёт; продолжите ту или выберите другое имя",
    ),
    "play.other_flags": (
        "{path} holds its own players, scores and dice, and the flags ask for others",
        "в {path} свои игроки, счёт и кубики, а ключи команды просят других",
    ),
    "play.bot_count": (
        "{path}: this game has {count} bots, not {given}",
        "{path}: ботов в этой партии {count}, а не {given}",
    ),
    "play.own_bot": (
        "{path}: its bot {bot} is not built in, and a record never runs code; "
        "name the bot again, with --bot or bot=",
        "{path}: бот {bot} не встроенный, а запись партии код не запускает; "
        "укажите бота снова: --bot или bot=",
    ),
    "play.no_games": ("no game has been saved in {folder}", "в папке {folder} ещё нет партий"),
    "record.two_players": (
        "a game has two players, not {count}",
        "в игре два игрока, а не {count}",
    ),
    "record.too_long": (
        "a record holds at most {limit:,} rolls and moves",
        "в записи партии не больше {limit:,} бросков и ходов",
    ),
    "record.no_text": ("an event is text, such as 'roll 1 5 2 3 3'", "ход записывают текстом"),
    "record.event": ("event {n}, {event}: {error}", "запись {n}: {error}"),
    "name.scores": ("scores", "счёт"),
    "name.first": ("first", "кто начинает"),
    "name.real_dice": ("real_dice", "настоящие кубики"),
    "name.choice of who begins": ("choice of who begins", "кто начинает"),
    "flood": ("Too much input that is no move.", "Слишком много ввода, в котором нет ходов."),
}
