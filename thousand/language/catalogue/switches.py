"""The three texts of each switch: its label, a line about it, and its form in a summary.

Their keys are `switch.NAME`, `switch.NAME.about` and `switch.NAME.short`. The `pits` are the traps
under the folk rules, and the `straights` are a part of the scoring.
"""

_SWITCHES = {
    "dice": (
        ("Dice", "Кубиков"),
        ("How many dice begin a turn, from 1 to 6", "Сколько кубиков в начале хода, от 1 до 6"),
        ("{value:dice}", "{value:dice}"),
    ),
    "target": (
        ("Target", "Цель"),
        ("The score that wins", "Счёт, который приносит победу"),
        ("to {value} or more", "до {value} или больше"),
    ),
    "exact_finish": (
        ("Exact finish", "Точный финиш"),
        ("A turn that would pass the target is lost", "Ход с перебором сгорает"),
        ("to exactly {value}", "ровно до {value}"),
    ),
    "opening": (
        ("Start", "Старт"),
        ("The least that a first bank may be", "Первая запись должна быть не меньше этого числа"),
        ("Start {value}", "Старт {value}"),
    ),
    "traps": (
        ("Trap", "Ловушка"),
        ("Scores that must be left in one turn", "Из Ловушки нужно выйти за один ход"),
        ("Trap {value}", "Ловушка {value}"),
    ),
    "pits": (
        ("Pits", "Ямы"),
        ("Scores that must be left in one turn", "Из ямы нужно выбраться за один ход"),
        ("pits {value}", "ямы {value}"),
    ),
    "partial_keep": (
        ("May keep part of what scores", "Можно отложить часть"),
        ("Some scoring dice may be rolled again", "Кубики с очками можно перебросить"),
        ("all that scores is kept", "откладывают всё, что даёт очки"),
    ),
    "partial_bank": (
        ("May bank part of what scores", "Можно записать часть"),
        ("Any keep may be banked", "Записать можно любую часть броска"),
        ("any keep may be banked", "записать можно любую часть"),
    ),
    "must_roll_hot_dice": (
        ("Must roll hot dice", "Бросать, если сыграли все"),
        ("When all the dice score, roll again", "Если сыграли все кубики, их бросают снова"),
        ("hot dice must be rolled", "если сыграли все кубики, бросают снова"),
    ),
    "scoring": (
        ("Scoring", "Очки"),
        ("A group of faces from one roll, and its points", "Сочетание в одном броске и его очки"),
        ("other scoring", "другая таблица очков"),
    ),
    "straights": (
        ("Straights", "Стриты"),
        ("The points for 1-2-3-4-5 and for 2-3-4-5-6", "Очки за 1-2-3-4-5 и за 2-3-4-5-6"),
        ("straights {low} and {high}", "стриты {low} и {high}"),
    ),
    "min_bank": (
        ("Least bank", "Наименьшая запись"),
        ("The least that any turn may bank", "Меньше этого числа за ход записать нельзя"),
        ("least bank {value}", "запись от {value}"),
    ),
    "barrel": (
        ("Barrel", "Бочка"),
        (
            "The score stops here, and only a win leaves it",
            "Здесь счёт замирает, и записать можно только победу",
        ),
        ("barrel {value}", "бочка {value}"),
    ),
    "barrel_tries": (
        ("Tries on the barrel", "Попыток на бочке"),
        ("Turns before a fall; 0 for no limit", "Ходов до падения; 0 — без предела"),
        ("tries on the barrel: {value}", "попыток на бочке: {value}"),
    ),
    "barrel_fine": (
        ("Fine for a fall", "Штраф за падение"),
        ("What a fall from the barrel costs", "Сколько теряет слетевший с бочки"),
        ("a fall costs {value}", "штраф за падение {value}"),
    ),
    "barrel_falls": (
        ("The fall down to 0", "Какое падение обнуляет"),
        ("Which fall goes down to 0; 0 for none", "Какое падение обнуляет счёт; 0 — никакое"),
        ("the fall down to 0: {value}", "падений до обнуления: {value}"),
    ),
    "barrel_push": (
        ("Push off the barrel", "Сталкивать с бочки"),
        ("A newcomer pushes the sitter off", "Кто сел на бочку, сталкивает сидевшего"),
        ("the barrel is shared", "с бочки не сталкивают"),
    ),
    "bolt_fine": (
        ("Fine for three bolts", "Штраф за три болта"),
        (
            "A lost turn is a bolt; every third is fined",
            "Сгоревший ход — болт; за каждый третий штраф",
        ),
        ("three bolts cost {value}", "штраф за три болта {value}"),
    ),
    "bolts_in_a_row": (
        ("Bolts only in a row", "Только болты подряд"),
        ("A bank clears the bolts", "Запись снимает болты"),
        ("a bank clears the bolts", "запись снимает болты"),
    ),
    "bolts_when_stuck": (
        ("Bolts when stuck", "Болты в яме"),
        ("Bolts count before Start and in a pit too", "Болты считают и до старта, и в яме"),
        ("bolts count when stuck", "болты считают и в яме"),
    ),
    "barrel_jump": (
        ("Jump the barrel", "Прыжок через бочку"),
        (
            "A turn from below the barrel may go on to the target, and win",
            "Можно дойти до цели за один ход, не садясь на бочку",
        ),
        ("the barrel may be jumped", "бочку можно перепрыгнуть"),
    ),
    "overtake_from_level": (
        ("Overtake from level", "Обгон с равного счёта"),
        (
            "A bank from a level score overtakes too",
            "Запись при равном счёте тоже считается обгоном",
        ),
        ("overtakes count from level", "обгон и с равного счёта"),
    ),
    "overtake_fine": (
        ("Fine when overtaken", "Штраф за обгон"),
        ("What a player loses when another passes", "Сколько теряет тот, кого обогнали"),
        ("being overtaken costs {value}", "штраф за обгон {value}"),
    ),
    "dump_truck": (
        ("Dump truck", "Самосвал"),
        ("A score that lands here becomes 0", "Кто попал на этот счёт, падает до нуля"),
        ("dump truck {value}", "самосвал {value}"),
    ),
}

TEXTS = {
    f"switch.{name}{part}": texts
    for name, entries in _SWITCHES.items()
    for part, texts in zip(("", ".about", ".short"), entries, strict=True)
}
