"""The texts of the settings, and of the terminal's prompts, help and score sheet."""

TEXTS = {
    "settings": ("Settings", "Настройки"),
    "settings.no_such_row": (
        "Type the number of a row, from 1 to {last}.",
        "Введите номер пункта, от 1 до {last}.",
    ),
    "settings.how": (
        "A row's number turns its rule on or off. Add a value to set one, as in: 1 100",
        "Номер включает или выключает правило. Своё значение вводят так: 1 100",
    ),
    "settings.seats": ("Players", "Число игроков"),
    "settings.seats.number": ("type a number from 2 to {most}", "введите число от 2 до {most}"),
    "settings.add_seat": ("Add a player", "Добавить игрока"),
    "settings.name.bot": (
        "A bot plays under its own name. This one is kept for a person in that seat.",
        "Бот играет под своим именем. Это имя получит человек, который займёт его место.",
    ),
    "settings.each_seat": (
        "{name} must have an item for each seat",
        "{name}: нужно по одному значению на каждого игрока",
    ),
    "settings.name": ("Name {seat}", "Имя {seat}"),
    "settings.bot": ("Player {seat} is", "Игрок {seat}"),
    "settings.first": ("Who begins", "Кто начинает"),
    "settings.seat": ("player {seat}", "игрок {seat}"),
    "settings.lot": ("by lot", "по жребию"),
    "settings.person": ("a person", "человек"),
    "settings.rule_set": ("Rule set", "Набор правил"),
    "settings.file": ("Rules file", "Файл правил"),
    "settings.damaged": (
        "{error}; the usual settings are used",
        "{error}; действуют обычные настройки",
    ),
    "name.names": ("names", "имена"),
    "name.bots": ("bots", "боты"),
    "rule_set.thousand": ("plain", "простые"),
    "rule_set.folk": ("folk", "народные"),
    "rule_set.file": ("a file", "из файла"),
    "rule_set.other": ("your own", "свои"),
    "on": ("on", "вкл"),
    "off": ("off", "выкл"),
    # These say why a value that was typed for a rule is refused.
    "typed.one_number": (
        "{name}: only one is modelled, so type a single number",
        "{name}: поддерживается только одно значение, введите одно число",
    ),
    "typed.number": (
        "{name}: type a whole number, not {value}",
        "{name}: нужно целое число, а не {value}",
    ),
    "typed.on_or_off": (
        "{name}: type on or off, not {value}",
        "{name}: введите «вкл» или «выкл», а не {value}",
    ),
    "typed.zones": (
        "{name}: type the lowest and the highest score, as in 200-295, not {value}",
        "{name}: нужны нижняя и верхняя границы, например 200-295, а не {value}",
    ),
    "typed.far_zone": (
        "{name}: no score reaches {value}, since the game ends at {target}",
        "{name}: такого счёта не бывает, ведь игра идёт до {target}",
    ),
    "typed.reversed": (
        "the lower score comes first: {high}-{low}",
        "сначала идёт меньшее число: {high}-{low}",
    ),
    "typed.straights": (
        "{name}: type the points for 1-2-3-4-5 and for 2-3-4-5-6, as in 125 250",
        "{name}: нужны два числа, очки за 1-2-3-4-5 и за 2-3-4-5-6, например 125 250",
    ),
    "typed.off_step": (
        "{name}: scores go in steps of {step}, so {value} cannot be used",
        "{name}: очки идут с шагом {step}, поэтому {value} не подходит",
    ),
    "typed.not_below": (
        '"{name}" ({value}) must be below "{above}" ({limit})',
        "значение «{name}» ({value}) должно быть меньше, чем «{above}» ({limit})",
    ),
    "typed.free_fall": (
        "a fall must cost something, or the player would stay on the barrel",
        "штраф за падение должен быть больше нуля, иначе игрок останется на бочке",
    ),
    "typed.far_target": (
        "the target can be at most {highest}",
        "цель может быть не больше {highest}",
    ),
    "typed.another": (
        '{cause}; type another value for "{name}"',
        "{cause}; введите для пункта «{name}» другое значение",
    ),
    "typed.too_low": ("{name}: type at least {low}", "{name}: нужно не меньше {low}"),
    "typed.too_high": ("{name}: type at most {high:,}", "{name}: нужно не больше {high:,}"),
    "typed.needs": (
        '"{name}" matters only with "{needs}"; turn that on first',
        "для пункта «{name}» сначала включите «{needs}»",
    ),
    "typed.few_dice": ("a straight takes five dice", "для стрита нужно пять кубиков"),
    # The terminal's prompts.
    "ask.setting": (
        "A number to change, or Enter to go on: ",
        "Номер пункта (пустая строка — закончить): ",
    ),
    "ask.seats": ("How many play, from 2 to {most}? ", "Сколько игроков, от 2 до {most}? "),
    "ask.value": ("{name} (Enter keeps {now}): ", "{name} (пустая строка оставит {now}): "),
    "ask.name": ("The name (Enter for the usual one): ", "Имя (пустая строка вернёт обычное): "),
    "ask.bot": (
        "person, easy, medium, hard, optimal or another strategy: ",
        "человек, новичок, любитель, знаток, мастер или другая стратегия: ",
    ),
    "ask.rule_set": (
        "1 plain, 2 folk, or the name of a rules file: ",
        "1 простые, 2 народные или имя файла правил: ",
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
        "The new settings apply from the next game. Start it now? [y/N] ",
        "Новые настройки действуют со следующей партии. Начать её сейчас? [д/Н] ",
    ),
    "ask.first": (
        "Who begins? {players}, {lot} by lot [{now}] ",
        "Кто начинает? {players}, {lot} по жребию [{now}] ",
    ),
    "ask.more": ("Enter shows more> ", "Чтобы читать дальше, нажмите ввод> "),
    # The terminal's help. In each row, `|` separates what is typed from what that does.
    "help.short": (
        "Type a number from the list, the dice to keep, or: hint, rules, help.",
        "Введите номер хода, кубики или слово: подсказка, правила, помощь.",
    ),
    "help.short.real": (
        "You can also type: sheet, rules, help.",
        "Ещё можно ввести: таблица, правила, помощь.",
    ),
    "help.real": (
        "Type each roll, as {roll}; or a whole turn, as +{total} or bust.",
        "Вводите каждый бросок ({roll}) или весь ход сразу: +{total} или «мимо».",
    ),
    "help.forced": ("Enter makes this move.", "Чтобы сделать этот ход, просто нажмите ввод."),
    "help.number": ("A number|make that move from the list", "Номер|сделать этот ход из списка"),
    "help.dice": (
        "1 5|keep those dice, and roll the rest",
        "1 5|отложить эти кубики и бросить остальные",
    ),
    "help.roll": (
        "roll, r|keep the most points, and roll the rest",
        "бросок, б|отложить как можно больше очков и бросить остальные",
    ),
    "help.bank": ("bank, b|bank the turn's points", "записать, з|записать очки хода"),
    "help.enter": (
        "Enter|make the move, if only one is legal",
        "Пустая строка|сделать ход, если он единственный",
    ),
    "help.hint": (
        "hint, h|see every legal move, with its chance to win",
        "подсказка, п|показать все ходы и их шансы на победу",
    ),
    "help.faces": ("The faces|enter a roll", "Выпавшие грани|ввести бросок"),
    "help.total": (
        "+POINTS|enter a whole turn that banked so many",
        "+ОЧКИ|записать весь ход сразу, без бросков",
    ),
    "help.bust": ("bust, 0|enter a turn that was lost", "мимо, 0|записать ход, который сгорел"),
    "help.undo": ("undo, u|take back your last entry", "отмена, о|отменить последний ввод"),
    "help.redo": ("redo|restore what undo took back", "вернуть|вернуть отменённое"),
    "help.sheet": ("sheet|see the scores, round by round", "таблица|показать счёт по кругам"),
    "help.fix": (
        "fix ROUND NAME +POINTS|mend an earlier turn; for a lost one, write bust",
        "исправить КРУГ ИМЯ +ОЧКИ|исправить прошлый ход; если он сгорел, пишите «мимо»",
    ),
    "help.set": (
        "set NAME SCORE|set a score by hand, for a house rule",
        "поставить ИМЯ СЧЁТ|задать счёт вручную, если у вас свои правила",
    ),
    "help.rules": (
        "rules|see the rules in force, and what scores",
        "правила|показать правила и таблицу очков",
    ),
    "help.new": (
        "new|start a new game, and choose who begins",
        "новая|начать новую игру и выбрать, кто начинает",
    ),
    "help.settings": (
        "settings|change the players and the rules",
        "настройки|изменить состав игроков и правила",
    ),
    "help.quit": ("quit, q|leave; the game is saved", "выход, в|выйти; игра сохранится"),
    # The terminal's answers to what is typed.
    "yes_or_no": ("Please answer y or n.", "Ответьте «д» или «н» в русской раскладке."),
    "did_you_mean": ('Did you mean "{line}"?', "Может быть, вы имели в виду «{line}»?"),
    "not_understood": (
        "That is no move here. Type help for the list.",
        "Такого хода нет. Введите «помощь».",
    ),
    "not_understood.roll": (
        "Type {left:dice} as digits from 1 to 6, or the whole turn as +{total} or bust.",
        "Введите {left:dice} цифрами от 1 до 6 или весь ход: +{total} или «мимо».",
    ),
    "not_understood.roll.begun": (
        "Type {left:dice} as digits from 1 to 6, or bust if the turn was lost.",
        "Введите {left:dice} цифрами от 1 до 6 или «мимо», если ход сгорел.",
    ),
    "not_understood.total": (
        "For a whole turn of {points} points, type +{points}. A roll takes {left:dice}.",
        "Чтобы записать весь ход, введите +{points}. А в броске нужно указать {left:dice}.",
    ),
    "not_understood.total.refused": (
        "That is no roll of {left:dice}, and a whole turn of +{points} is not allowed. {cause}",
        "В броске нужно указать {left:dice}, а записать за ход +{points} нельзя. {cause}",
    ),
    "total.real": (
        "Only with real dice can you type a whole turn.",
        "Весь ход сразу вводят только в игре с настоящими кубиками.",
    ),
    "too_much_input": (
        "Too much input that is no move.",
        "Слишком много строк подряд, и ни одного хода.",
    ),
    "no_player": (
        "{name} does not name one of the players: {names}",
        "{name}: непонятно, кто это. За столом: {names}",
    ),
    "undone": ("Taken back: {name}, {entry}.", "Отменено: {name}, {entry}."),
    "undone.fix": (
        "The fix is taken back: {name}, {entry}.",
        "Исправление отменено: {name}, {entry}.",
    ),
    "undone.bots": ("That includes the bots' play after it.", "Ходы ботов после этого — тоже."),
    "undo.none": ("There is nothing to take back.", "Отменять нечего."),
    "redone": ("Restored: {name}, {entry}.", "Восстановлено: {name}, {entry}."),
    "redone.fix": (
        "The fix is restored: {name}, {entry}.",
        "Исправление восстановлено: {name}, {entry}.",
    ),
    "redo.none": ("There is nothing to restore.", "Возвращать нечего."),
    "fixed": (
        "Mended in round {round}: {name}, {entry}.",
        "Круг {round} исправлен: {name}, {entry}.",
    ),
    "fixed.score": ("{name} had {old}, and now has {new}.", "{name}: было {old}, стало {new}."),
    "no_player.near": (
        "nobody has that name. Did you mean {name}?",
        "такого игрока нет. Может быть, {name}?",
    ),
    "fix.real": (
        "Only with real dice can you mend an earlier turn.",
        "Прошлый ход можно исправить только в игре с настоящими кубиками.",
    ),
    "fix.usage": (
        "Type: fix ROUND NAME +POINTS, or fix ROUND NAME bust.",
        "Введите: исправить КРУГ ИМЯ +ОЧКИ или исправить КРУГ ИМЯ мимо.",
    ),
    "fix.no_turn": (
        "Round {round} has no finished turn by {name}.",
        "Такого законченного хода нет: круг {round}, {name}.",
    ),
    "fix.refused": (
        "Nothing is changed, as that turn is not allowed in round {round}. {cause}",
        "Ничего не изменено: в круге {round} такой ход невозможен. {cause}",
    ),
    "fix.later": (
        "Nothing is changed, as a later turn would be illegal: round {round}, {name}. {cause}",
        "Ничего не изменено: станет невозможным другой ход (круг {round}, {name}). {cause}",
    ),
    "fix.other_roll": (
        "One of its rolls would end differently",
        "Один из его бросков закончился бы иначе",
    ),
    "set.usage": ("Type: set NAME SCORE.", "Введите: поставить ИМЯ СЧЁТ."),
    # The marks of the score sheet.
    "sheet.empty": ("No turn has ended yet.", "Законченных ходов пока нет."),
    "sheet.bolt": ("bolt", "болт"),
    "sheet.fine": ("fine", "штраф"),
    "sheet.truck": ("dump truck", "самосвал"),
    "sheet.sit": ("on the barrel", "на бочке"),
    "sheet.fall": ("fall", "падение"),
    "sheet.set": ("set by hand", "вручную"),
}
