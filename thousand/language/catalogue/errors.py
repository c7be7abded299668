"""The texts of errors in input, in files and in the machine."""

TEXTS = {
    "error.line": ("Error: {error}", "Ошибка: {error}"),
    "error.warning": ("Warning: {warning}", "Внимание: {warning}"),
    "error.in": ("{where}: {error}", "{where}: {error}"),
    "error.not_whole": (
        "{name} must be a whole number, not {value}",
        "{name}: нужно целое число, а не {value}",
    ),
    "error.negative": (
        "{name} cannot be negative, and is {value}",
        "{name}: нужно не меньше нуля, а указано {value}",
    ),
    "error.too_low": (
        "{name} must be at least {low:,}, and is {value}",
        "{name}: нужно не меньше {low:,}, а указано {value}",
    ),
    "error.too_high": (
        "{name} must be at most {high:,}, and is {value}",
        "{name}: нужно не больше {high:,}, а указано {value}",
    ),
    "error.not_a_switch": (
        "{name} must be true or false, not {value}",
        "{name}: нужно true (да) или false (нет), а не {value}",
    ),
    "error.unknown_near": (
        "unknown {what} {word}; did you mean {near!r}?",
        "{what}: нет варианта {word}; может быть, {near!r}?",
    ),
    "error.unknown": (
        "unknown {what} {word}; choose from {choices}",
        "{what}: нет варианта {word}; на выбор: {choices}",
    ),
    "error.huge": ("a very large number", "очень большое число"),
    "error.extra": (
        "{feature} needs the [{extra}] extra. "
        'In the project\'s folder, run: pip install ".[{extra}]"',
        "{feature}: нужно дополнение [{extra}]. "
        'В папке проекта выполните: pip install ".[{extra}]"',
    ),
    "error.no_name": (
        "a name must be some text, not {value}",
        "имя должно быть непустым текстом, а не {value}",
    ),
    "error.long_name": (
        "the name {value} is longer than the limit of {limit} characters",
        "имя {value} слишком длинное: знаков должно быть не больше {limit}",
    ),
    # These translate the English name that a check gives to the value which it refuses.
    "name.key": ("key", "ключ"),
    "name.language": ("language", "язык"),
    "name.preset": ("preset", "набор правил"),
    "name.preset or rules file": ("preset or rules file", "набор или файл правил"),
    "name.strategy": ("strategy", "стратегия"),
    "name.the seed": ("the seed", "зерно случайных чисел"),
    "name.version": ("version", "версия"),
    "name.workers": ("workers", "число потоков"),
    "name.an end of a trap": ("an end of a trap", "граница ловушки"),
    "name.rules": ("rules", "правила"),
    "name.players": ("players", "игроки"),
    "name.events": ("events", "ходы"),
    "name.it": ("it", "это поле"),
    "name.standard output": ("standard output", "стандартный вывод"),
    "dice.no_face": (
        "a die shows 1 to 6, and {face} is no such face",
        "на кубике бывает от 1 до 6, а не {face}",
    ),
    "dice.none": ("no dice are given", "кубики не указаны"),
    "dice.too_many": (
        "too many dice: {given} are given, and the game has {most}",
        "слишком много кубиков: указано {given}, а в игре {most}",
    ),
    "file.unreadable": ("cannot read it: {cause}", "не удаётся прочитать: {cause}"),
    "file.unwritable": ("cannot write {path}: {cause}", "не удаётся записать {path}: {cause}"),
    "file.kept_elsewhere": (
        "cannot replace {path}, which may be open in another program; the result is in {other}",
        "не удаётся заменить {path}: возможно, файл открыт в другой программе; "
        "результат записан в {other}",
    ),
    "file.too_large": (
        "the file is larger than the limit of {limit} MB",
        "файл больше предела в {limit} МБ",
    ),
    "file.not_unicode": (
        "line {line} is not Unicode text; save the file as UTF-8",
        "строка {line} не в Юникоде; сохраните файл в кодировке UTF-8",
    ),
    "file.bad_path": ("no file can have this name", "такого имени у файла быть не может"),
    "file.is_folder": ("it is a folder", "это папка"),
    "file.special": ("it is not an ordinary file", "это не обычный файл"),
    "file.no_folder": ("its folder does not exist", "такой папки нет"),
    "file.key_twice": ("the key {name} is given twice", "ключ {name} указан дважды"),
    "file.key_missing": ("the key {name} is missing", "не хватает ключа {name}"),
    "file.newer": (
        "it has format version {found}, and this release reads up to {newest}; "
        "a newer release of Thousand is needed",
        "у файла версия {found}, а программа читает версии не новее {newest}; обновите программу",
    ),
    "file.too_deep": (
        "brackets are nested deeper than the limit of {limit}",
        "скобки вложены глубже предела, {limit}",
    ),
    "file.empty": ("the file is empty", "файл пуст"),
    "file.bad_json": (
        "damaged JSON at line {line}, column {column}: {detail}",
        "файл повреждён: строка {line}, позиция {column}",
    ),
    "file.long_number": (
        "damaged JSON: a number has too many digits",
        "файл повреждён: в числе слишком много цифр",
    ),
    "file.other_format": (
        'its "format" should be "{kind}", and is {found}',
        'это файл другого рода: в поле "format" нужно "{kind}", а стоит {found}',
    ),
    "file.no_format": (
        'its "format" should be "{kind}", and is missing',
        'это файл другого рода: в нём нет поля "format" со значением "{kind}"',
    ),
    "file.not_a_table": (
        "expected a table of keys, not {value}",
        "нужна таблица ключей, а не {value}",
    ),
    "file.not_a_list": ("{name} must be a list, not {value}", "{name}: нужен список, а не {value}"),
    # These are the system's errors, under their names in `errno`.
    "os.EACCES": ("permission denied", "нет прав доступа"),
    "os.EBADF": ("bad file descriptor", "файл закрыт"),
    "os.EBUSY": ("device or resource busy", "файл занят"),
    "os.EDQUOT": ("disk quota exceeded", "исчерпана дисковая квота"),
    "os.EEXIST": ("file exists", "такой файл уже есть"),
    "os.EFBIG": ("file too large", "файл слишком велик"),
    "os.EIO": ("input/output error", "сбой ввода-вывода"),
    "os.EISDIR": ("is a directory", "это папка"),
    "os.ELOOP": ("too many levels of symbolic links", "ссылки ведут по кругу"),
    "os.EMFILE": ("too many open files", "открыто слишком много файлов"),
    "os.ENAMETOOLONG": ("file name too long", "слишком длинное имя файла"),
    "os.ENOENT": ("no such file or directory", "нет такого файла или папки"),
    "os.ENOSPC": ("no space left on device", "на диске нет места"),
    "os.ENOTDIR": ("not a directory", "часть пути — не папка"),
    "os.EPERM": ("operation not permitted", "действие запрещено"),
    "os.EROFS": ("read-only file system", "диск доступен только для чтения"),
    "os.other": ("{detail}", "системная ошибка {number}"),
    "memory.out": ("out of memory", "не хватило памяти"),
    "memory.too_little": (
        "{work} needs about {size:,.1f} GB of memory, and {room:,.1f} GB can be used here "
        "(THOUSAND_MEMORY overrides that)",
        "{work}: нужно около {size:.1f} ГБ памяти, а доступно {room:.1f} ГБ "
        "(предел можно задать в THOUSAND_MEMORY)",
    ),
    "memory.bad_setting": (
        "THOUSAND_MEMORY is a size such as 16G or 500M, not {value}",
        "в THOUSAND_MEMORY нужен размер, например 16G или 500M, а не {value}",
    ),
    "progress.left": ("{time} left", "осталось {time}"),
    "progress.compiling": (
        "Compiling for this machine; later runs skip this...",
        "Готовлю программу для этого компьютера; это нужно один раз...",
    ),
    # These are mistakes on the command line. The English text is Typer's own.
    "usage.no_option": ("{text}", "нет параметра {name}"),
    "usage.no_option_near": ("{text}", "нет параметра {name}; может быть, {near}?"),
    "usage.values": ("{text}", "у параметра {name} не хватает значения, или оно лишнее"),
    "usage.missing": ("{text}", "не хватает аргумента {name}"),
    "usage.bad_value": ("{text}", "неподходящее значение для {name}; подробности даст --help"),
    "usage.other": ("{text}", "в команде есть лишние слова; подробности даст --help"),
}
