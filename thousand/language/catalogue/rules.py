"""Rules that are refused or do nothing, and the table of the rules in force."""

TEXTS = {
    "rules.yes": ("yes", "да"),
    "rules.no": ("no", "нет"),
    "rules.off": ("off", "нет"),
    "rules.exactly": ("exactly {target}", "ровно {target}"),
    "rules.or_more": ("{target} or more", "{target} и выше"),
    "rules.group": ("Group", "Сочетание"),
    "rules.points": ("Points", "Очки"),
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
        "ловушек больше предела, {limit:,}",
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
        "{name}: {value} не делится на шаг очков, {step}",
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
