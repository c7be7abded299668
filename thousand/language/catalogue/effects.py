"""The texts about bolts, fines, the dump truck and the barrel.

The `effect` keys say what a turn did, and the `would` keys what a bank would do. The `count` keys
stand beside a score, and the `mark` keys make the legend of a score track.
"""

TEXTS = {
    "effect.bolt": (
        "{name} gets a bolt: {bolts} of {most}.",
        "{name} получает болт: {bolts} из {most}.",
    ),
    "effect.bolt.last": ("{name} gets a third bolt.", "{name} получает третий болт."),
    "effect.fine": (
        "A fine: {name} drops from {old} to {score}.",
        "Штраф: {name} опускается с {old} до {score}.",
    ),
    "effect.fine.nothing": (
        "A fine, but {name} has nothing to lose.",
        "Штраф, но {name} и так на нуле.",
    ),
    "effect.truck": (
        "The dump truck! {name} drops from {old} to {score}.",
        "Самосвал! {name} опускается с {old} до {score}.",
    ),
    "effect.overtake": ("{name} overtakes.", "Обгон: {name} выходит вперёд."),
    "effect.overtaken": (
        "{name} is overtaken, and drops from {old} to {score}.",
        "Обгон: {name} опускается с {old} до {score}.",
    ),
    "effect.sit": (
        "{name} sits on the barrel, at {score}.",
        "{name} садится на бочку, счёт {score}.",
    ),
    "effect.fall": ("{name} falls off the barrel.", "{name} слетает с бочки."),
    "effect.push": (
        "{name} is pushed, and falls off the barrel.",
        "Двоим места нет: {name} слетает с бочки.",
    ),
    "effect.fall.last": (
        "That is the {count:ordinal} fall: {name} drops to {score}.",
        "Это {count:ordinal} падение: {name} опускается до {score}.",
    ),
    "effect.try": (
        "{name} has used {tries} of {most} tries on the barrel.",
        "{name} тратит попытку на бочке: {tries} из {most}.",
    ),
    "would.sit": ("you sit on the barrel, at {score}", "вы садитесь на бочку, счёт {score}"),
    "would.truck": (
        "that is {truck}, the dump truck, and you drop to {score}",
        "это {truck}, самосвал, и счёт падает до {score}",
    ),
    "would.overtake": (
        "overtakes: the opponent drops to {theirs}",
        "обгон: соперник опускается до {theirs}",
    ),
    "would.push": (
        "the opponent falls off it, to {theirs}",
        "соперник слетает с неё, и его счёт падает до {theirs}",
    ),
    "would.overtake.several": (
        "overtakes: the player on {old} drops to {theirs}",
        "обгон: у соперника было {old}, станет {theirs}",
    ),
    "would.push.several": (
        "the player on it falls off, to {theirs}",
        "тот, кто на ней сидит, слетает, и его счёт падает до {theirs}",
    ),
    "would.trap": (
        "that is {score}, in the Trap {low}-{high}",
        "это {score}, Ловушка {low}-{high}",
    ),
    "would.pit": ("that is {score}, in the pit {low}-{high}", "это {score}, яма {low}-{high}"),
    "count.bolts": ("bolts {count}/{most}", "болты {count}/{most}"),
    "count.tries": ("tries {count}/{most}", "попытки {count}/{most}"),
    "count.falls": ("falls {count}/{most}", "падения {count}/{most}"),
    "count.barrel": ("on the barrel", "на бочке"),
    "count.trap": ("in the Trap", "в Ловушке"),
    "count.pit": ("in a pit", "в яме"),
    "mark.trap": ("Trap {where}", "Ловушка {where}"),
    "mark.pit": ("pits {where}", "ямы {where}"),
    "mark.truck": ("truck {where}", "самосвал {where}"),
    "mark.barrel": ("barrel {where}", "бочка {where}"),
}
