"""Why the best move is best. The key after `why.` is the cause that `solving.reasons` names."""

TEXTS = {
    "why": ("Why: {reasons}", "Почему: {reasons}"),
    "why.rival": ("The other move is: {move}.", "Другой ход: {move}."),
    "why.wins": ("it wins the game.", "это победа."),
    "why.forced": ("no other move is legal.", "других ходов нет."),
    "why.tie": ("these moves are equally good.", "эти ходы одинаково хороши."),
    "why.truck.bank": (
        "a bank would land on {truck}, the dump truck, and drop you to 0.",
        "после записи будет {truck}, а это самосвал: счёт упадёт до нуля.",
    ),
    "why.truck.roll": (
        "rolling {dice:dice} may bring you to {truck}, the dump truck, where a bank costs all.",
        "если бросить {dice:dice}, можно попасть на {truck}, а запись там означает самосвал.",
    ),
    "why.push.bank": (
        "this bank takes the barrel, and pushes your opponent off it, down to {new}.",
        "вы садитесь на бочку и сталкиваете соперника: его счёт упадёт до {new}.",
    ),
    "why.push.roll": (
        "you can push your opponent off the barrel. That takes {points:points} in this turn, "
        "and drops them to {new}.",
        "можно столкнуть соперника с бочки. Наберите за ход {points:points}, "
        "и его счёт упадёт до {new}.",
    ),
    "why.overtake.bank": (
        "this bank overtakes, and the opponent on {old} drops to {new}.",
        "эта запись даёт обгон: счёт соперника упадёт с {old} до {new}.",
    ),
    "why.overtake.roll": (
        "rolling on can gain an overtake. With {points:points} in this turn you pass the opponent "
        "on {old}, who drops to {new}.",
        "бросок может дать обгон. Если набрать за ход {points:points}, счёт соперника упадёт "
        "с {old} до {new}.",
    ),
    "why.threat": (
        "reaching the barrel now would let an opponent push you off it.",
        "если сесть на бочку сейчас, соперник сможет вас столкнуть.",
    ),
    "why.threat.against": (
        "Against {against} or less you would roll on.",
        "Будь у него {against} или меньше, стоило бы бросать дальше.",
    ),
    "why.fine": (
        "a lost turn would be your third bolt, and the fine would drop you to {score}. "
        "Rolling {dice:dice} loses the turn {risk:.0%} of the time.",
        "при неудаче будет третий болт, и счёт упадёт до {score}. "
        "Если бросить {dice:dice}, так будет в {risk:.0%} случаев.",
    ),
    "why.finish": (
        "you must finish exactly. This keep leaves {more} to go with {dice:dice}, which is better "
        "than {other} with {other_dice:dice}.",
        "финиш должен быть точным. Лучше, когда осталось набрать {more} и есть {dice:dice}, "
        "чем когда осталось {other} и есть {other_dice:dice}.",
    ),
    "why.landing.bad": (
        "a bank would land on {score}, which is a bad score.",
        "после записи будет {score}, а это неудобный счёт.",
    ),
    "why.landing.lost": (
        "staying on {other} is better here than moving to {score}, so you have nothing to lose.",
        "здесь выгоднее остаться на {other}, чем перейти на {score}, так что терять нечего.",
    ),
    "why.landing.good": (
        "{score} is a good score to stop on, and better than some that are higher.",
        "на {score} удобно остановиться: бывает счёт выше, но хуже.",
    ),
    "why.landing.pit": ("{score} is in a pit.", "{score} — это яма."),
    "why.landing.trap": ("{score} is in the Trap.", "{score} — это Ловушка."),
    "why.landing.truck": (
        "If you are overtaken on {score}, the fine puts you on the dump truck.",
        "Если на {score} вас обгонят, то после штрафа вы попадёте на самосвал.",
    ),
    "why.landing.turns": (
        "From {score} it takes {turns:.1f} more turns to finish on average, and from {other} it "
        "takes {other_turns:.1f}.",
        "С {score} до финиша в среднем {turns:.1f} хода, а с {other} — {other_turns:.1f}.",
    ),
    "why.landing.chances": (
        "Your chance to win is {win} on {score}, and {other_win} on {other}.",
        "При счёте {score} ваш шанс на победу {win}, а при счёте {other} — {other_win}.",
    ),
    "why.behind": (
        "you are far behind, so you must take risks. In a close game you would bank here.",
        "вы сильно отстаёте, и приходится рисковать. В равной игре здесь стоило бы записать.",
    ),
    "why.ahead": (
        "you are far ahead, so you need not take risks. In a close game you would roll on here.",
        "вы далеко впереди, и рисковать незачем. В равной игре здесь стоило бы бросать дальше.",
    ),
    "why.risk": (
        "the risk outweighs the gain. Rolling {dice:dice} loses the turn {risk:.0%} of the time, "
        "which is too often with {stake:points} to bank.",
        "риск больше выгоды. Если бросить {dice:dice}, то в {risk:.0%} случаев очки сгорят: "
        "надёжнее записать {stake:points}.",
    ),
    "why.gain": (
        "the gain outweighs the risk. Rolling {dice:dice} scores {safe:.0%} of the time, which is "
        "worth more than a safe {stake:points}.",
        "выгода больше риска. Если бросить {dice:dice}, то в {safe:.0%} случаев очков прибавится: "
        "это выгоднее, чем записать {stake:points}.",
    ),
    "why.bank_from": (
        "With {dice:dice} to roll, bank from {low} here.",
        "Если для броска есть {dice:dice}, при этом счёте записывайте от {low}.",
    ),
    "why.bank_from.roll": (
        "With this roll, bank here once the turn makes {low}.",
        "С таким броском здесь записывайте, когда за ход выходит от {low}.",
    ),
    "why.bank_between": (
        "With {dice:dice} to roll, bank from {low} to {high} here.",
        "Если для броска есть {dice:dice}, при этом счёте записывайте от {low} до {high}.",
    ),
    "why.bank_between.roll": (
        "With this roll, bank here if the turn makes {low} to {high}.",
        "С таким броском здесь записывайте, когда за ход выходит от {low} до {high}.",
    ),
    "why.bank_at": (
        "Here a bank is right when the turn makes {low}.",
        "Здесь стоит записать, когда за ход выходит {low}.",
    ),
    "why.bank_again": (
        "A bank is next right at {again}.",
        "В следующий раз записывать стоит при {again}.",
    ),
    "why.full_keep": ("A bank would take all that scores.", "Запись берёт всё, что даёт очки."),
    "why.bank_never": (
        "Here you should roll on with any larger total that is short of {need}.",
        "Здесь стоит бросать дальше и при любой большей сумме, пока не набрано {need}.",
    ),
    "why.dice.more": (
        "more dice are worth more than the {points:points} that you give up. Rolling {dice:dice} "
        "loses the turn {risk:.0%} of the time, and rolling {other_dice:dice} {other_risk:.0%}.",
        "лишние кубики важнее, чем {points:points}. Если бросать {dice:dice}, очки сгорают "
        "в {risk:.0%} случаев, а если {other_dice:dice}, то в {other_risk:.0%}.",
    ),
    "why.dice.hot": (
        "this keep leaves you {dice:dice} to roll, and the other only {other_dice:dice}.",
        "так вы бросаете {dice:dice}, а при другом ходе — только {other_dice:dice}.",
    ),
    "why.dice.fewer": (
        "with only {dice:dice} left, you are nearer to using them all and rolling a full hand.",
        "когда остаётся {dice:dice}, проще отложить все кубики и снова бросить полный набор.",
    ),
    "why.points.more": (
        "this move takes {points:points} more, and that matters more than the dice left.",
        "этот ход даёт на {points:points} больше, и это важнее, чем число оставшихся кубиков.",
    ),
    "why.points.only": (
        "this move takes {points:points} more, and gives up nothing for it.",
        "этот ход даёт на {points:points} больше, и вы ничего не теряете.",
    ),
    "why.points.fewer": (
        "with {points:points} fewer in hand, you can reach better scores to stop or finish on.",
        "если отложить на {points:points} меньше, проще выйти на удобный счёт или на финиш.",
    ),
}
