"""The sentences that explain the rules, and the errors and warnings about a set of rules."""

TEXTS = {
    # `rule.<switch>` is said when a switch is on, and `rule.<switch>.off` when it is off.
    "rule.dice": (
        "A turn begins with {dice:dice}. After each roll, bank the turn's points, or keep dice "
        "that score and roll the rest. A roll with no points loses the turn.",
        "В начале хода бросают {dice:dice}. Затем очки записывают или откладывают кубики с очками "
        "и бросают остальные. Если в броске нет очков, ход сгорает.",
    ),
    "rule.exact_finish": (
        "The first to reach exactly {target} wins. A turn that would pass it is lost.",
        "Побеждает тот, кто первым наберёт ровно {target}. Ход с перебором сгорает.",
    ),
    "rule.exact_finish.off": (
        "The first to reach {target} or more wins.",
        "Побеждает тот, кто первым наберёт {target} или больше.",
    ),
    "rule.opening": (
        "Start: a player's first bank must be {opening} or more.",
        "Старт: первая запись игрока — не меньше {opening}.",
    ),
    "rule.traps": (
        "Trap {traps}: a player in it must get out in one turn.",
        "Ловушка {traps}: выйти из неё нужно за один ход.",
    ),
    "rule.pits": (
        "Pits {traps}: a player in a pit must get out in one turn.",
        "Ямы {traps}: выбраться из ямы нужно за один ход.",
    ),
    "rule.partial_keep": (
        "You may keep only some of the dice that score.",
        "Отложить можно и часть кубиков с очками.",
    ),
    "rule.partial_keep.off": (
        "You must keep all the dice that score.",
        "Откладывать нужно все кубики с очками.",
    ),
    "rule.partial_bank": ("You may also bank only some.", "Записать тоже можно часть."),
    "rule.partial_bank.off": ("A bank takes all that score.", "При записи берут все такие кубики."),
    "rule.must_roll_hot_dice": (
        "Hot dice: when all the dice have scored, you must roll them all again.",
        "Если сыграли все кубики, их обязательно бросают снова.",
    ),
    "rule.must_roll_hot_dice.off": (
        "Hot dice: when all the dice have scored, you may roll them all again.",
        "Если сыграли все кубики, их можно бросить снова.",
    ),
    "rule.min_bank": ("The least bank is {min_bank}.", "Меньше {min_bank} за ход записать нельзя."),
    "rule.barrel": (
        "Barrel: a score stops at {barrel}. From there only a win can be banked, which takes "
        "{to_win} in one turn.",
        "Бочка: счёт замирает на {barrel}, и дальше записать можно только победу, {to_win} за ход.",
    ),
    "rule.barrel_tries": (
        "After {barrel_tries:turns} without it, you fall off.",
        "На это даётся {barrel_tries:turns}, потом игрок слетает.",
    ),
    "rule.barrel_fine": ("A fall costs {barrel_fine}.", "Падение стоит {barrel_fine:points}."),
    "rule.barrel_falls": (
        "The {barrel_falls:ordinal} fall is down to 0.",
        "При этом {barrel_falls:ordinal} падение обнуляет счёт.",
    ),
    "rule.barrel_push": (
        "A newcomer pushes the sitter off.",
        "Кто сел на бочку, сталкивает сидевшего.",
    ),
    "rule.barrel_push.off": (
        "Several can sit on it at once.",
        "На бочке могут сидеть сразу несколько игроков.",
    ),
    "rule.barrel_jump": (
        "A turn from below may go past it, and win.",
        "Бочку можно перепрыгнуть, дойдя до цели за один ход.",
    ),
    "rule.bolt_fine": (
        "Bolts: a lost turn is a bolt, and every third bolt costs {bolt_fine}.",
        "Болты: сгоревший ход — это болт, за каждый третий болт штраф {bolt_fine}.",
    ),
    "rule.bolts_in_a_row": ("A bank clears the bolts.", "Запись снимает болты."),
    "rule.bolts_when_stuck": ("There are no bolts on the barrel.", "На бочке болтов не дают."),
    "rule.bolts_when_stuck.off": (
        "There are no bolts before Start, in a pit or on the barrel.",
        "До старта, в яме и на бочке болтов не дают.",
    ),
    "rule.overtake_fine": (
        "Overtaking: a player whose score is passed by a bank loses {overtake_fine}.",
        "Обгон: тот, кого обогнали, теряет {overtake_fine:points}.",
    ),
    "rule.overtake_from_level": (
        "A bank from a level score overtakes too.",
        "Запись при равном счёте — тоже обгон.",
    ),
    "rule.dump_truck": (
        "Dump truck: a score of exactly {dump_truck} drops to 0.",
        "Самосвал: кто оказался ровно на {dump_truck}, падает до нуля.",
    ),
    "rules.scoring": ("Points for the dice of one roll:", "Очки за кубики одного броска:"),
    "rules.saved_differ": (
        "Your settings have other rules; to use them, add --rules settings.",
        "В настройках у вас другие правила; чтобы взять их, добавьте --rules settings.",
    ),
    "rules.is_a_number": (
        "{name} must be a whole number; write {line}",
        "{name}: нужно целое число; напишите {line}",
    ),
    "rules.guessed": ("unknown key {key}; write {line}", "ключа {key} нет; напишите {line}"),
    "rules.not_modelled": (
        "{key}: {rule} is not modelled",
        "{key}: {rule} здесь не поддерживается",
    ),
    "rules.seats": (
        "{key}: the number of players is not a rule; choose it with --seats when you play",
        "{key}: число игроков не входит в правила; задайте его в игре через --seats",
    ),
    "rules.only_one.barrel": (
        "only one barrel is modelled; give one score, as in barrel = 880",
        "поддерживается только одна бочка; укажите одно число, например barrel = 880",
    ),
    "rules.only_one.dump_truck": (
        "only one dump truck is modelled; give one score, as in dump_truck = 555",
        "поддерживается только один самосвал; укажите одно число, например dump_truck = 555",
    ),
    "not_modelled.second_place": ("playing on for second place", "игра за второе место"),
    "not_modelled.last_round": ("a last round", "последний круг"),
    "not_modelled.first_roll": ("a bolt only on the first roll", "болт только за первый бросок"),
    "not_modelled.negative": ("a score below 0", "счёт ниже нуля"),
    "not_modelled.level": ("a fine for landing level", "штраф за равный счёт"),
    "not_modelled.five_ones": ("an outright win by five 1s", "победа пятью единицами"),
    "rules.misplaced": (
        "{key} stands under [{table}]; move it above that line",
        "{key} стоит под [{table}]; перенесите его выше этой строки",
    ),
    "rules.bad_traps": (
        "traps must be a list of pairs, such as [[500, 600]], not {value}",
        "traps: нужен список пар, например [[500, 600]], а не {value}",
    ),
    "rules.reversed_trap": (
        "the trap {low}-{high} is reversed; write {high}-{low}",
        "границы ловушки {low}-{high} перепутаны; напишите {high}-{low}",
    ),
    "rules.many_traps": (
        "there are more traps than the limit of {limit:,}",
        "ловушек может быть не больше {limit:,}",
    ),
    "rules.nothing_scores": (
        "nothing scores: no group in the table fits {dice} dice",
        "очков не набрать: в таблице нет сочетаний на {dice:dice}",
    ),
    "rules.far_target": (
        "the target {target} is more than the limit of {limit:,} scoring steps away; "
        "in steps of {step} the highest is {highest}",
        "до цели {target} больше {limit:,} шагов; при шаге {step} предел — {highest}",
    ),
    "rules.large_group": (
        "a group worth {points} is past the limit of {limit:,} scoring steps of {step}",
        "сочетание на {points:points} больше предела: {limit:,} шагов по {step}",
    ),
    "rules.target_off_step": (
        "the target {target} can never be hit exactly: scores go in steps of {step}",
        "ровно {target} набрать нельзя: очки идут с шагом {step}",
    ),
    "rules.target_no_sum": (
        "the target {target} can never be hit exactly: no groups add up to it",
        "ровно {target} набрать нельзя: такой суммы сочетания не дают",
    ),
    "rules.off_step": (
        "{name} is {value}, which is off the scoring step: it must be a multiple of {step}",
        "{name}: очки идут с шагом {step}, поэтому {value} не подходит",
    ),
    "rules.not_below": (
        "{name} is {value}, and must be below the {above}, {limit}",
        "{name}: {value}, а нужно меньше, чем {above} = {limit}",
    ),
    "rules.free_fall": (
        "barrel_fine must be above 0, or a fall would leave the player on the barrel",
        "barrel_fine: нужно больше нуля, иначе упавший останется на бочке",
    ),
    "rules.idle_trap": (
        "the trap {low}-{high} can have no effect: no score of this game lies in it",
        "ловушка {low}-{high} ни на что не влияет: такого счёта в этой игре не бывает",
    ),
    "rules.idle_switch": (
        "{name} can have no effect without {needs}",
        "{name} ни на что не влияет без {needs}",
    ),
    "rules.idle_least": (
        "{name} can have no effect: every bank is {least} or more",
        "{name} ни на что не влияет: любая запись не меньше {least}",
    ),
    "rules.bad_set": (
        "--set takes KEY=VALUE, such as bolt_fine=50 or traps=[[200,295]], not {value}",
        "для --set нужно КЛЮЧ=ЗНАЧЕНИЕ, например bolt_fine=50, а не {value}",
    ),
    "rules.set_twice": (
        "the flags give {name} two different values",
        "для {name} указаны два разных значения",
    ),
    "rules.set_scoring": (
        "to change one group, write --set extra_scoring.GROUP=POINTS",
        "чтобы изменить одно сочетание, напишите --set extra_scoring.СОЧЕТАНИЕ=ОЧКИ",
    ),
    "rules.bad_zone": (
        "--trap-zone takes two scores, such as 200-295, not {value}",
        "для --trap-zone нужны два числа, например 200-295, а не {value}",
    ),
    "rules.own": (
        "{path} holds its own rules, and the flags ask for others",
        "в {path} записаны свои правила, а в команде указаны другие",
    ),
    "file.bad_toml": ("broken TOML: {detail}: {line}", "ошибка в строке {number}: {line}"),
    "groups.not_a_table": (
        'a scoring table is like {{"1": 10}}, not {value}',
        'таблица очков выглядит как {{"1": 10}}, а не {value}',
    ),
    "groups.bad": (
        'the scoring group {group} must be faces from 1 to 6, such as "222", '
        'or letters from a to f, such as "aabbcc"',
        'в сочетании {group} нужны грани от 1 до 6, как "222", или латинские буквы, как "aabbcc"',
    ),
    "groups.range": (
        'the scoring group {group} could be two dice or a straight; write "{pair}", or every face',
        'сочетание {group} — это два кубика или стрит? Напишите "{pair}" или все грани',
    ),
    "groups.twice": (
        'the scoring group "{group}" is given twice',
        'сочетание "{group}" указано дважды',
    ),
    "groups.clash": (
        'two patterns give "{group}" different points; give that group by its faces',
        'два шаблона дают сочетанию "{group}" разные очки; укажите его отдельно',
    ),
    "groups.points": ('the score of "{group}"', 'очки за "{group}"'),
}
