"""The texts about a game's events, players and record, for both the terminal and the board."""

TEXTS = {
    "move.keep": ("keep {keep}, roll {left:dice}", "отложить {keep}, бросить {left:dice}"),
    "move.bank": ("bank {keep}", "отложить {keep} и записать"),
    "player": ("Player", "Игрок"),
    "event.bust": (
        "Bust: nothing scores, and {name} loses {turn:points}.",
        "Нет очков: {name} теряет набранное за ход ({turn}).",
    ),
    "event.bust.empty": (
        "Bust: nothing scores, and {name} loses the turn.",
        "Нет очков: {name} теряет ход.",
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
    "event.set": (
        "Set by hand: {name} now has {standing}.",
        "Поставлено вручную: {name}, счёт {standing}.",
    ),
    "entry.set": ("the score set to {standing}", "поставлен счёт {standing}"),
    "entry.roll": ("the roll {roll}", "бросок {roll}"),
    "entry.bust": ("bust", "мимо"),
    "needs.start": ("Start: {more} more to bank", "Старт: до записи ещё {more}"),
    "needs.trap": ("Trap: {more} more to bank", "Ловушка: до записи ещё {more}"),
    "needs.pit": ("Pit: {more} more to bank", "Яма: до записи ещё {more}"),
    "needs.min_bank": ("{more} more for the least bank", "до записи ещё {more}"),
    "needs.sitting": (
        "On the barrel: only a win can be banked",
        "На бочке: записать можно только победу",
    ),
    "needs.barrel": ("{more} to the barrel", "до бочки {more}"),
    "needs.exact": ("exactly {more} to win", "до победы ровно {more}"),
    "needs.open": ("{more} to win", "до победы {more}"),
    "end.won": ("{name} wins, {high} to {low}!", "{name} побеждает со счётом {high}:{low}!"),
    "end.won.several": (
        "{name} wins with {high}! {others}.",
        "{name} побеждает со счётом {high}! {others}.",
    ),
    "end.draw": ("A draw: nobody can reach the target.", "Ничья: цели не достичь никому."),
    "new": ("New game", "Новая игра"),
    "turn": ("{name}'s turn", "Ходит {name}"),
    "round": ("Round {number}", "Круг {number}"),
    "held": ("This turn: {turn:points}", "В этом ходу: {turn:points}"),
    "offer.bank": ("bank {turn}, for a score of {total}", "записать {turn:points}, станет {total}"),
    "offer.effects": ("bank {turn}: {effects}", "записать {turn:points}: {effects}"),
    "offer.win": ("bank {turn} and win", "записать {turn:points} и победить"),
    "offer.keep": ("{move} (holding {turn})", "{move} (набрано {turn})"),
    "refused.other_points": (
        "This turn comes to {have:points}, not {given}",
        "В этом ходу набрано {have:points}, а не {given}",
    ),
    "refused.other_dice": (
        "Keeping {keep} leaves {left:dice} to roll, not {given}",
        "Если отложить {keep}, бросать нужно {left:dice}, а не {given}",
    ),
    "tutor": (
        "Tutor: that gives up {loss:.2%} of your chance to win. Better: {better}.",
        "Тренер: этот ход снижает шанс на победу на {loss:.2%}. Лучше: {better}.",
    ),
    "tutor.estimated": (
        "Tutor: that gives up an estimated {loss:.2%} of your chance. Better: {better}.",
        "Тренер: этот ход снижает шанс на победу примерно на {loss:.2%}. Лучше: {better}.",
    ),
    "best_move.estimated": (
        "Best: {move} (an estimated {win:.0%} to win).",
        "Лучший ход: {move} (шанс на победу около {win:.0%}, это оценка).",
    ),
    "best_move": (
        "Best: {move} ({win:.1%} to win).",
        "Лучший ход: {move} (шанс на победу {win:.1%}).",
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
    "play.few_seats": (
        "{seats} seats are too few for {needed} names or bots",
        "мест {seats}, а имён или ботов больше: {needed}",
    ),
    "play.no_seat": (
        "a game of people only has no seat for a bot",
        "в партии только для людей нет места для бота",
    ),
    "play.scores": (
        "--scores has {count} scores for {seats} seats; give one for each, or set --seats",
        "в --scores значений {count}, а игроков {seats}; укажите счёт каждого или задайте --seats",
    ),
    "play.stray_word": (
        "unexpected word {word}; see --help",
        "лишнее слово {word}; подробности даст --help",
    ),
    "play.exists": (
        "{path} exists, and a new game will not overwrite it; resume it, or pick another name",
        "файл {path} уже есть; продолжите записанную в нём партию или выберите другое имя",
    ),
    "play.other_flags": (
        "{path} holds its own players, scores and dice, and the flags ask for others",
        "в файле {path} свои игроки, счёт и кубики, а в команде указаны другие",
    ),
    "play.bot_count": (
        "{path}: this game has {count} bots, not {given}",
        "{path}: ботов в этой партии {count}, а не {given}",
    ),
    "play.own_bot": (
        "{path}: its bot {bot} is not built in, and a record never runs code; "
        "name the bot again, with --bot or bot=",
        "{path}: бот {bot} не встроенный, а из файла партии код не запускается; "
        "укажите бота снова: --bot или bot=",
    ),
    "play.no_games": ("no game has been saved in {folder}", "в папке {folder} ещё нет партий"),
    "record.too_long": (
        "a record holds at most {limit:,} rolls and moves",
        "в записи партии не больше {limit:,} бросков и ходов",
    ),
    "record.no_text": (
        "an event is text, such as 'roll 1 5 2 3 3'",
        "ход должен быть записан текстом",
    ),
    "record.event": ("event {n}, {event}: {error}", "ход №{n}: {error}"),
    "record.bad_tutor": (
        "tutor must be from 0 to 1, or null, not {value}",
        "тренер: нужно число от 0 до 1, а не {value}",
    ),
    "name.undos": ("undos", "число отмен"),
    "name.advice": ("advice", "советы"),
    "name.scores": ("scores", "счёт"),
    "name.first": ("first", "кто начинает"),
    "name.real_dice": ("real_dice", "настоящие кубики"),
    "name.choice of who begins": ("choice of who begins", "кто начинает"),
}
