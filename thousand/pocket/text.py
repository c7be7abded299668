"""A card in plain words. Its only digits are the numbers that it holds."""

import textwrap
from collections.abc import Iterable

from solvers.policy.card import Numbers
from thousand.core.rules import Rules
from thousand.system.text import columns

_WIDTH = 76
_TEXTS = {
    "need": (
        "Your need is what you still lack of the target. After each roll that scores:",
        "Остаток — это сколько очков не хватает до цели. После каждого удачного броска:",
    ),
    "win": ("WIN. If a bank wins, bank.", "ПОБЕДА. Если запись выигрывает, запишите."),
    "pick": (
        "PICK. Rate each way to keep dice and roll on: its points, plus the bonus for the dice "
        "left to roll. Pick the highest; of equals, more points, then fewer dice kept.",
        "ВЫБОР. Оцените каждый способ отложить кубики и бросать дальше: его очки плюс прибавка "
        "за кубики, которые останется бросить. Выберите высшую оценку; из равных — больше очков, "
        "затем меньше отложенных кубиков.",
    ),
    "pick.most": (
        "PICK. Of the ways to keep dice and roll on, pick the most points, then fewer dice kept.",
        "ВЫБОР. Из способов отложить кубики и бросать дальше выберите тот, где больше очков, "
        "затем меньше отложенных кубиков.",
    ),
    "dice": ("Dice left to roll", "Бросить кубиков"),
    "counts": ("one two three four five six", "один два три четыре пять шесть"),
    "bonus": ("Bonus", "Прибавка"),
    "close_bonus": ("Bonus when close", "Прибавка у цели"),
    "close": (
        "You are close if, with the points already set aside, you need {} or less.",
        "Вы у цели, если с уже отложенными очками остаток не больше {}.",
    ),
    "plus": (
        "A keep that leaves a need of exactly {} rates {} more.",
        "Если остаток станет ровно {}, оценка выше на {}.",
    ),
    "minus": (
        "A keep that leaves a need of exactly {} rates {} less.",
        "Если остаток станет ровно {}, оценка ниже на {}.",
    ),
    "decide": (
        "BANK all that scores, or ROLL on with your pick? The first line that fits decides.",
        "ЗАПИСАТЬ всё, что даёт очки, или БРОСАТЬ с выбранным? Решает первая подходящая строка.",
    ),
    "forbidden": ("Roll if the rules forbid that bank.", "Бросайте, если такая запись запрещена."),
    "shun": (
        "Roll if the bank would make your score anything from {} to {}.",
        "Бросайте, если после записи ваш счёт будет от {} до {}.",
    ),
    "finish": (
        "Roll if you began the turn needing {} or less.",
        "Бросайте, если в начале хода остаток был не больше {}.",
    ),
    "awkward": (
        "Roll if the bank would leave a need of {} or less.",
        "Бросайте, если после записи остаток будет не больше {}.",
    ),
    "handy": (
        "Bank if that leaves a need of {} or less.",
        "Запишите, если после записи остаток будет не больше {}.",
    ),
    "enough": (
        "Bank if the turn's points, with all that scores, reach the limit for the dice that your "
        "pick leaves to roll. Otherwise roll.",
        "Запишите, если очки хода вместе со всем, что даёт очки, достигли порога для числа "
        "кубиков, которые пришлось бы бросать при вашем выборе. Иначе бросайте.",
    ),
    "bank_from": ("Limit", "Порог"),
    "dare": (
        "If the opponent needs {} or less, and you began the turn needing more than {}, every "
        "limit is {} higher.",
        "Если остаток соперника не больше {}, а ваш в начале хода был больше {}, все пороги выше "
        "на {}.",
    ),
}


def has_choice_of_keeps(rules: Rules) -> bool:
    return rules.partial_keep and rules.dice > 1


def write(card: Numbers, rules: Rules, lang: str) -> str:
    def words(key: str, *steps: int) -> str:
        return _TEXTS[key][lang == "ru"].format(*(n * rules.step for n in steps))

    def paragraph(key: str) -> str:
        return "\n" + textwrap.fill(words(key), _WIDTH)

    def item(key: str, *steps: int) -> str:
        return textwrap.fill(
            words(key, *steps), _WIDTH, initial_indent="  - ", subsequent_indent="    "
        )

    def table(keys: Iterable[str]) -> str:
        rows = [[words("dice"), *words("counts").split()[: rules.dice]]]
        rows += [[words(key), *(str(n * rules.step) for n in getattr(card, key))] for key in keys]
        return f"\n{textwrap.indent(columns(rows, '<' + '>' * rules.dice), '    ')}\n"

    lines = [paragraph("need"), paragraph("win")]
    if has_choice_of_keeps(rules):
        lines += [paragraph("pick"), table(["bonus", *["close_bonus"] * bool(card.close)])]
        lines += [item("close", card.close)] * bool(card.close)
        for need, change in enumerate(card.leaving.tolist(), 1):
            lines += [item("plus" if change > 0 else "minus", need, abs(change))] * bool(change)
    else:
        lines.append(paragraph("pick.most"))
    lines += [paragraph("decide"), item("forbidden")]
    if card.shun_to >= max(card.shun_from, 1):
        lines.append(item("shun", card.shun_from, card.shun_to))
    for key in ("finish", "awkward", *["handy"] * (card.handy > card.awkward)):
        lines += [item(key, getattr(card, key))] * bool(getattr(card, key))
    lines += [item("enough"), table(["bank_from"])]
    if card.threat and card.dare:
        lines.append(item("dare", card.threat, card.behind, card.dare))
    return "\n".join(lines).replace("\n\n\n", "\n\n").strip()
