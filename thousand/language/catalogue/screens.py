"""The settings of both screens."""

TEXTS = {
    "settings": ("Settings", "Настройки"),
    "settings.puzzled": ("Type a number from 1 to {last}.", "Введите число от 1 до {last}."),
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
    "settings.pair": (
        "{name} must have an item for each of the two seats",
        "{name}: нужно по одному значению на каждого из двух игроков",
    ),
    "name.names": ("names", "имена"),
    "name.bots": ("bots", "боты"),
    "rule_set.thousand": ("plain", "простые"),
    "rule_set.folk": ("folk", "народные"),
    "rule_set.file": ("a file", "из файла"),
    "rule_set.other": ("other rules", "другие"),
    "on": ("on", "вкл"),
    "off": ("off", "выкл"),
    "ask.setting": (
        "A number to change, or Enter to go on: ",
        "Номер пункта или пустая строка, если всё: ",
    ),
    "ask.name": ("The name (Enter for the usual one): ", "Имя (пустая строка вернёт обычное): "),
    "ask.bot": (
        "person, easy, medium, hard, optimal or another strategy: ",
        "человек, новичок, любитель, знаток, мастер или другая стратегия: ",
    ),
    "ask.rule_set": (
        "1 plain, 2 folk, or the name of a rules file: ",
        "1 простые, 2 народные или имя файла правил: ",
    ),
}
