"""The pocket card. Its only digits are the numbers that it holds, and it fits a cp866 console."""

TEXTS = {
    "card.need": (
        "Your need is what you still lack of the target. After each roll that scores:",
        "Остаток - это сколько очков не хватает до цели. После каждого удачного броска:",
    ),
    "card.win": ("WIN. If a bank wins, bank.", "ПОБЕДА. Если запись выигрывает, запишите."),
    "card.pick": (
        "PICK. Rate each way to keep dice and roll on: its points, plus the bonus for the dice "
        "left to roll. Pick the highest; of equals, more points, then fewer dice kept.",
        "ВЫБОР. Оцените каждый способ отложить кубики и бросать дальше: его очки плюс прибавка "
        "за кубики, которые останется бросить. Выберите высшую оценку; из равных - больше очков, "
        "затем меньше отложенных кубиков.",
    ),
    "card.pick.most": (
        "PICK. Of the ways to keep dice and roll on, pick the most points, then fewer dice kept.",
        "ВЫБОР. Из способов отложить кубики и бросать дальше выберите тот, где больше очков, "
        "затем меньше отложенных кубиков.",
    ),
    "card.dice": ("Dice left to roll", "Бросить кубиков"),
    "card.counts": ("one two three four five six", "один два три четыре пять шесть"),
    "card.bonus": ("Bonus", "Прибавка"),
    "card.close_bonus": ("Bonus when close", "Прибавка у цели"),
    "card.close": (
        "You are close if, with the points already set aside, you need {a} or less.",
        "Вы у цели, если с уже отложенными очками остаток не больше {a}.",
    ),
    "card.plus": (
        "A keep that leaves a need of exactly {a} rates {b} more.",
        "Если остаток станет ровно {a}, оценка выше на {b}.",
    ),
    "card.minus": (
        "A keep that leaves a need of exactly {a} rates {b} less.",
        "Если остаток станет ровно {a}, оценка ниже на {b}.",
    ),
    "card.decide": (
        "BANK all that scores, or ROLL on with your pick? The first line that fits decides.",
        "ЗАПИСАТЬ всё, что даёт очки, или БРОСАТЬ с выбранным? Решает первая подходящая строка.",
    ),
    "card.forbidden": (
        "Roll if the rules forbid that bank.",
        "Бросайте, если такая запись запрещена.",
    ),
    "card.shun": (
        "Roll if the bank would make your score anything from {a} to {b}.",
        "Бросайте, если после записи ваш счёт будет от {a} до {b}.",
    ),
    "card.finish": (
        "Roll if you began the turn needing {a} or less.",
        "Бросайте, если в начале хода остаток был не больше {a}.",
    ),
    "card.awkward": (
        "Roll if the bank would leave a need of {a} or less.",
        "Бросайте, если после записи остаток будет не больше {a}.",
    ),
    "card.handy": (
        "Bank if that leaves a need of {a} or less.",
        "Запишите, если после записи остаток будет не больше {a}.",
    ),
    "card.enough": (
        "Bank if the turn's points, with all that scores, reach the limit for the dice that your "
        "pick leaves to roll. Otherwise roll.",
        "Запишите, если очки хода вместе со всем, что даёт очки, достигли порога для числа "
        "кубиков, которые пришлось бы бросать при вашем выборе. Иначе бросайте.",
    ),
    "card.bank_from": ("Limit", "Порог"),
    "card.dare": (
        "If the opponent needs {a} or less, and you began the turn needing more than {b}, every "
        "limit is {c} higher.",
        "Если остаток соперника не больше {a}, а ваш в начале хода был больше {b}, все пороги выше "
        "на {c}.",
    ),
    "card.begin": ("After each roll that scores:", "После каждого удачного броска:"),
    "card.barrel": (
        "BARREL. If a bank reaches the barrel, bank. On the barrel, roll until a bank wins.",
        "БОЧКА. Если запись сажает на бочку, запишите. На бочке бросайте до победы.",
    ),
    "card.pick.few": (
        "PICK. Keep all the dice if they all score (hot dice). Otherwise keep as few dice as you "
        "can; of those, the ones worth most.",
        "ВЫБОР. Если сыграли все кубики, отложите все. Иначе отложите как можно меньше кубиков, "
        "а из таких - те, что дороже.",
    ),
    "card.pick.full": ("PICK all that scores.", "ВЫБОР: всё, что даёт очки."),
    "card.pick.all": (
        "But keep all that scores if it is worth {a} or more, and the rules let you roll on.",
        "Но если всё вместе даёт {a} или больше и с этим можно бросать, отложите всё.",
    ),
    "card.pick.close": (
        "And if you stand on {a} or more with the points set aside, keep the most points that "
        "stay short of the target.",
        "А если с отложенными очками у вас {a} или больше, отложите как можно больше очков, "
        "не доходя до цели.",
    ),
    "card.truck": (
        "Roll if the bank would land on the dump truck.",
        "Бросайте, если запись приведёт на самосвал.",
    ),
    "card.finish.score": (
        "Roll if you began the turn on {a} or more.",
        "Бросайте, если в начале хода у вас было {a} или больше.",
    ),
    "card.awkward.score": (
        "Roll if the bank would make your score {a} or more.",
        "Бросайте, если после записи у вас будет {a} или больше.",
    ),
    "card.handy.score": (
        "Bank if that makes your score {a} or more.",
        "Запишите, если после записи у вас будет {a} или больше.",
    ),
    "card.wary": (
        "With two bolts, bank from {a} points.",
        "С двумя болтами записывайте от {a} очков.",
    ),
    "card.overtake": (
        "If the bank overtakes the opponent, bank from {a} points.",
        "Если запись даёт обгон, записывайте от {a} очков.",
    ),
    "card.dare.score": (
        "If the opponent has {a} or more, every limit is {b} higher.",
        "Если у соперника {a} или больше, все пороги выше на {b}.",
    ),
    "card.run": ("{a} to {b}", "{a}-{b}"),
    "card.example": (
        "EXAMPLE. Far from the end, your turn's first roll is: {roll}. Your pick is: {pick}. Then "
        "the dice left to roll are {left}, so hold all that scores ({full}) against that limit. "
        "{verdict}",
        "ПРИМЕР. До конца далеко, первый бросок хода: {roll}. Ваш выбор: {pick}. Останется "
        "кубиков: {left}. С этим порогом и сравните всё, что даёт очки ({full}). {verdict}",
    ),
    "card.example.roll": (
        "It falls short, so keep your pick and roll.",
        "Этого мало: отложите выбранное и бросайте.",
    ),
    "card.example.bank": (
        "It is enough, so bank it if the rules allow.",
        "Этого хватает: запишите, если правила разрешают.",
    ),
    "card.exact": (
        "A card of {numbers:numbers}. Against best play it wins {overall:.2%} (exact).",
        "На карточке {numbers:numbers}. Против лучшей игры она выигрывает {overall:.2%} (точно).",
    ),
    "card.sampled": (
        "A card of {numbers:numbers}. Against best play it won {overall:.1%} of {games:,} "
        "sampled games,\nnone of which was used in the search.",
        "На карточке {numbers:numbers}. Против лучшей игры она выиграла {overall:.1%}\n"
        "из {games:,} случайных партий, сыгранных уже после подбора.",
    ),
    "card.numbers": ("the count of numbers", "количество чисел"),
    "card.search": ("the search for a card", "подбор карточки"),
    "card.searching": ("Searching for the card", "Подбираю карточку"),
}
