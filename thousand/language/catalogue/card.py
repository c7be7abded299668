"""The texts of the pocket card, which is a strategy written out for a person to follow.

Most keys name one of the card's numbers, and `{n}` is its value. The Russian texts use only
characters that the Russian console of Windows, cp866, can show.
"""

TEXTS = {
    "card.exactly": ("THE GAME is to exactly {n}.", "ИГРА идёт ровно до {n}."),
    "card.or_more": ("THE GAME is to {n} or more.", "ИГРА идёт до {n}, можно больше."),
    "card.trap": ("the Trap", "Ловушки"),
    "card.pit": ("a pit", "ямы"),
    "card.trap.zones": ("The Trap: {zones}.", "Ловушка: {zones}."),
    "card.pit.zones": ("Pits: {zones}.", "Ямы: {zones}."),
    "card.opening.at": ("The first bank needs {n:points}.", "Для первой записи нужно {n:points}."),
    "card.barrel.at": (
        "A bank that reaches {n} or more puts you on the barrel.",
        "Запись до {n} или выше сажает на бочку.",
    ),
    "card.truck.at": ("Dump truck: {n}.", "Самосвал: {n}."),
    "card.jump": (
        "A turn that reaches the target wins even from below the barrel.",
        "Ход, который доходит до цели, выигрывает и без бочки.",
    ),
    "card.scoring": ("Dice from one roll score:", "Очки за кубики одного броска:"),
    "card.begin": (
        "Go through the steps after each roll that scores.",
        "Проходите эти шаги после каждого броска, в котором есть очки.",
    ),
    "card.terms": (
        "Your SCORE is what was written down before this turn. The TURN'S POINTS are those that "
        "you set aside earlier in this turn, plus ALL that scores in this roll. Your NEW SCORE is "
        "your score plus the turn's points.",
        "СЧЁТ - это то, что было записано до этого хода. ОЧКИ ХОДА - это очки, отложенные раньше "
        "в этом ходу, плюс ВСЕ очки этого броска. НОВЫЙ СЧЁТ - это ваш счёт плюс очки хода.",
    ),
    "card.win": (
        "FIRST, if a bank wins the game, bank.",
        "ПОБЕДА. Если запись выигрывает партию, запишите.",
    ),
    "card.choose.full": (
        "YOUR CHOICE of dice to set aside is always all that scores.",
        "ВАШ ВЫБОР, какие кубики отложить, всегда один: все, что дают очки.",
    ),
    "card.choose": (
        "CHOOSE the dice that you would set aside to roll on. Consider only the choices with which "
        "the rules let you roll on. Go down the list until a line says what to choose. If that "
        "line fits two choices, take the one with fewer dice.",
        "ВЫБЕРИТЕ кубики, которые отложите, если будете бросать дальше. Рассматривайте только "
        "варианты, с которыми правила разрешают бросать. Идите по списку, пока строка не укажет "
        "выбор. Если под неё подходят два варианта, берите тот, где меньше кубиков.",
    ),
    "card.aim": (
        "If your score, the points set aside earlier and some choice add up to exactly {n}, "
        "choose that one.",
        "Если ваш счёт, отложенные раньше очки и какой-то вариант дают в сумме ровно {n}, "
        "выберите его.",
    ),
    "card.keep_below": (
        "Cross out each choice that adds up to {n} or more with your score and the points set "
        "aside earlier, unless that crosses out every choice.",
        "Вычеркните варианты, которые вместе с вашим счётом и отложенными раньше очками дают {n} "
        "или больше. Если таковы все варианты, не вычёркивайте ничего.",
    ),
    "card.hot": (
        "If a choice that is left uses every die that you rolled, choose it.",
        "Если среди оставшихся вариантов есть такой, где отложены все брошенные кубики, "
        "выберите его.",
    ),
    "card.keep_richest": (
        "Find the SMALL choice: as few dice as you can, and of those the most points. If another "
        "choice has at least {n} points more, choose the one worth most.",
        "Найдите МАЛЫЙ вариант: как можно меньше кубиков, а из таких - самый дорогой. Если другой "
        "вариант дороже его хотя бы на {n}, выберите самый дорогой из всех.",
    ),
    "card.fewest": (
        "Otherwise choose as few dice as you can, and of those the ones worth most.",
        "Иначе выберите как можно меньше кубиков, а из таких вариантов - самый дорогой.",
    ),
    "card.decide": (
        "DECIDE whether to bank the turn's points, or to set aside your choice and roll. The "
        "first line that fits decides.",
        "РЕШИТЕ: записать очки хода или отложить выбранное и бросать. Решает первая подходящая "
        "строка.",
    ),
    "card.forbidden": (
        "Roll if the rules forbid the bank.",
        "Бросайте, если правила запрещают запись.",
    ),
    "card.barrel": (
        "Bank if that puts you on the barrel.",
        "Запишите, если так вы сядете на бочку.",
    ),
    "card.truck": (
        "Roll if your new score would be that of the dump truck.",
        "Бросайте, если новый счёт попадёт на самосвал.",
    ),
    "card.roll_on_score": (
        "Roll if your new score would be exactly {n}.",
        "Бросайте, если новый счёт будет ровно {n}.",
    ),
    "card.roll_in_trap": (
        "Roll if your new score would be less than {n} into {trap} (that is, {zones}).",
        "Бросайте, если новый счёт будет внутри {trap}, меньше {n} от нижнего края "
        "(то есть {zones}).",
    ),
    "card.roll_if_began_on": (
        "Roll if your score before this turn was {n} or more.",
        "Бросайте, если ваш счёт до этого хода был {n} или больше.",
    ),
    "card.roll_near_goal": (
        "Roll if your new score would be {n} or more.",
        "Бросайте, если новый счёт будет {n} или больше.",
    ),
    "card.rush_from": (
        "Roll if the opponent {threat}, and you began this turn on {n} or more.",
        "Бросайте, если соперник {threat}, а ваш счёт до этого хода был {n} или больше.",
    ),
    "card.bank_near_goal": (
        "Bank if your new score would be {n} or more.",
        "Запишите, если новый счёт будет {n} или больше.",
    ),
    "card.always": (
        "Bank if your choice leaves {dice} to roll.",
        "Запишите, если при вашем выборе бросать придётся {dice}.",
    ),
    "card.enough": (
        "Bank if the turn's points are at least the limit below. Otherwise roll.",
        "Запишите, если очки хода не меньше порога (он ниже). Иначе бросайте.",
    ),
    "card.limits": (
        "THE LIMIT depends on the dice that your choice leaves to roll.",
        "ПОРОГ зависит от того, сколько кубиков придётся бросать при вашем выборе.",
    ),
    "card.limits.hot": (
        "If you set aside the last die, that is all the dice again.",
        "Если отложен последний кубик, это снова все кубики.",
    ),
    "card.limits.must_roll": (
        "If you set aside the last die, the rules make you roll all the dice again.",
        "Если отложен последний кубик, по правилам нужно бросать снова все.",
    ),
    "card.counts": ("one two three four five six", "один два три четыре пять шесть"),
    "card.dice": (
        "one die,two dice,three dice,four dice,five dice,six dice",
        "один кубик,два кубика,три кубика,четыре кубика,пять кубиков,шесть кубиков",
    ),
    "card.or": ("{a} or {b}", "{a} или {b}"),
    "card.partial": (
        "(but {n} if your choice is not all that scores)",
        "(но {n}, если выбрано не всё, что даёт очки)",
    ),
    "card.more": (
        "ADD {n} to the limit for each line below that is true:",
        "ПРИБАВЬТЕ к порогу {n} за каждую верную строку:",
    ),
    "card.more.once": ("ADD {n} to the limit if this is true:", "ПРИБАВЬТЕ к порогу {n}, если:"),
    "card.less": (
        "SUBTRACT {n} from the limit for each line below that is true:",
        "ВЫЧТИТЕ из порога {n} за каждую верную строку:",
    ),
    "card.less.once": (
        "SUBTRACT {n} from the limit if this is true:",
        "ВЫЧТИТЕ из порога {n}, если:",
    ),
    "card.more_in_trap": (
        "Your new score would be less than {n} into {trap} (that is, {zones}).",
        "Новый счёт будет внутри {trap}, меньше {n} от нижнего края (то есть {zones}).",
    ),
    "card.more_near_goal": (
        "Your new score would be {n} or more.",
        "Новый счёт будет {n} или больше.",
    ),
    "card.more_if_level": (
        "Before this turn you were not behind the opponent, and your lead was less than {n}.",
        "До этого хода вы не отставали от соперника, а ваш отрыв был меньше {n}.",
    ),
    "card.more_if_behind": (
        "Before this turn the opponent led by {n} or more.",
        "До этого хода соперник опережал вас на {n} или больше.",
    ),
    "card.more_if_threatened": ("The opponent {threat}.", "Соперник {threat}."),
    "card.threat": ("has {n} or more", "уже на {n} или выше"),
    "card.threat.barrel": ("is on the barrel", "сидит на бочке"),
    "card.less_before_trap": (
        "Your new score would be at most {n} short of {trap} (that is, {zones}).",
        "От нового счёта до {trap} останется не больше {n} (то есть {zones}).",
    ),
    "card.less_near_goal": (
        "Your new score would be {n} or more.",
        "Новый счёт будет {n} или больше.",
    ),
    "card.less_if_ahead": (
        "Before this turn you led by {n} or more.",
        "До этого хода вы опережали соперника на {n} или больше.",
    ),
    "card.less_if_two_bolts": ("You have two bolts.", "У вас два болта."),
    "card.leader": (
        "With several opponents, the opponent is the one with the highest score.",
        "Если соперников несколько, смотрите на того, у кого самый большой счёт.",
    ),
    "card.example": (
        "EXAMPLE. Your score is {score}, and the opponent's is 0. You set aside {earlier:points} "
        "earlier in this turn, and now roll {roll}. The turn's points are {earlier} + {scored} = "
        "{points}. You choose {chosen}, which leaves {dice}, and the limit comes to {limit}.",
        "ПРИМЕР. Ваш счёт {score}, у соперника 0. Раньше в этом ходу отложено {earlier:points}, "
        "теперь выпало {roll}. Очки хода: {earlier} + {scored} = {points}. Вы выбираете {chosen}, "
        "бросать придётся {dice}, и порог выходит {limit}.",
    ),
    "card.example.roll": (
        "The turn's points are fewer, so set aside {chosen} and roll.",
        "Очков хода меньше, поэтому отложите {chosen} и бросайте.",
    ),
    "card.example.bank": (
        "The turn's points reach it, so bank {points}.",
        "Очков хода хватает, поэтому запишите {points}.",
    ),
    "card.exact": (
        "A card of {numbers:numbers}. Against best play it wins {overall:.2%} (exact).",
        "В памятке {numbers:numbers}. Против лучшей игры она выигрывает {overall:.2%} (точно).",
    ),
    "card.numbers": ("the count of numbers", "количество чисел"),
    "card.search": ("the search for a card", "подбор памятки"),
    "card.grading": ("Grading the card", "Оцениваю памятку"),
    "card.searching": ("Searching for the card", "Подбираю памятку"),
}
