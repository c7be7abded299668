"""Mistakes on the command line. The English text is the parser's own."""

TEXTS = {
    "usage.no_option": ("{text}", "нет параметра {name}"),
    "usage.no_option_near": ("{text}", "нет параметра {name}; может быть, {near}?"),
    "usage.values": ("{text}", "у параметра {name} не хватает значения, или оно лишнее"),
    "usage.missing": ("{text}", "не хватает аргумента {name}"),
    "usage.bad_value": ("{text}", "неподходящее значение для {name}; подробности даст --help"),
    "usage.other": ("{text}", "в команде есть лишние слова; подробности даст --help"),
}
