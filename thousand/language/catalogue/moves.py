"""The texts that say why a move or a position is refused."""

TEXTS = {
    "refused.over": ("The game is over", "Игра окончена"),
    "refused.roll_first": ("Roll the dice first", "Сначала бросьте кубики"),
    "refused.move_first": ("Choose a move before you roll again", "Сначала выберите ход"),
    "refused.turn_begun": (
        "This turn has begun, so go on roll by roll",
        "Этот ход уже начат: вводите броски по одному",
    ),
    "refused.set_mid_turn": (
        "With that score the dice on the table allow no move, so finish this turn first",
        "При таком счёте с этим броском нет ходов: сначала закончите ход",
    ),
    "refused.barrel_taken": (
        "The barrel holds one player, so first set the score of the one who sits on it",
        "На бочке сидит только один игрок: сначала поставьте другой счёт тому, кто на ней",
    ),
    "refused.wrong_count": (
        "This roll takes {needed:dice}, not {given}",
        "Нужно указать {needed:dice}, а не {given}",
    ),
    "refused.not_rolled": ("The roll {roll} does not hold {keep}", "В броске {roll} нет {keep}"),
    "refused.no_score": (
        "Every die that you keep must score, and in {keep} some do not",
        "Откладывать можно только кубики с очками, а среди {keep} есть лишние",
    ),
    "refused.no_such_turn": (
        "No turn can bank {have:points}",
        "За один ход нельзя записать {have:points}",
    ),
    "refused.keep_all": (
        "These rules make you keep all that scores: {full}",
        "По этим правилам откладывают всё, что даёт очки: {full}",
    ),
    "refused.bank_all": (
        "A bank takes all that scores: {full}",
        "При записи берут всё, что даёт очки: {full}",
    ),
    "refused.overshoot": (
        "Overshoot: that makes {total}, and you need exactly {target}",
        "Перебор: выходит {total}, а нужно ровно {target}",
    ),
    "refused.at_target": (
        "That makes {total} and reaches the target, so you cannot roll on with it",
        "Выходит {total}: цель достигнута, и бросать дальше нельзя",
    ),
    "refused.at_barrel": (
        "That makes {total} and reaches the barrel, so you cannot roll on with it",
        "Выходит {total}: это уже бочка, и бросать дальше нельзя",
    ),
    "refused.hot_dice": (
        "Hot dice: these rules make you roll again",
        "Все кубики сыграли: по этим правилам нужно бросить ещё раз",
    ),
    "refused.start": (
        "Start: you need {needed} to bank, and have {have}",
        "Старт: для записи нужно {needed:points}, а у вас {have}",
    ),
    "refused.trap": (
        "You are in the Trap: {needed} are needed, and you have {have}",
        "Вы в Ловушке: нужно {needed:points}, а у вас {have}",
    ),
    "refused.pit": (
        "You are in a pit: {needed} are needed, and you have {have}",
        "Вы в яме: нужно {needed:points}, а у вас {have}",
    ),
    "refused.min_bank": (
        "The least bank is {needed}, and you have {have}",
        "Записать можно не меньше чем {needed:points}, а у вас {have}",
    ),
    "refused.barrel": (
        "On the barrel: {needed} are needed, and you have {have}",
        "На бочке: нужно {needed:points}, а у вас {have}",
    ),
    "position.score": ("the score", "счёт"),
    "position.opponent": ("the opponent's score", "счёт соперника"),
    "position.turn": ("the turn's total", "сумма очков хода"),
    "position.dice_left": ("dice left", "число кубиков"),
    "position.to_move": ("the player to move", "номер игрока"),
    "position.bolts": ("bolts", "число болтов"),
    "position.tries": ("tries", "число попыток"),
    "position.falls": ("falls", "число падений"),
    "position.off_step": (
        "{name} is {points}, which is off the scoring step: points go in steps of {step}",
        "{name} не может быть {points}: очки идут с шагом {step}",
    ),
    "position.past_target": (
        "{name} is {points}, and must be below the target, {target}",
        "{name} не может быть {points}: нужно меньше цели ({target})",
    ),
    "position.past_barrel": (
        "{name} is {points}, and no score passes the barrel, {barrel}, short of a win",
        "{name} не может быть {points}: выше бочки ({barrel}) бывает только победа",
    ),
    "position.on_truck": (
        "{name} is {points}, where nobody stays: the dump truck makes it 0,opened",
        "{name} не может быть {points}: самосвал сбрасывает его до нуля",
    ),
    "position.impossible": (
        "{name} is {standing}, which these rules do not allow: {why}",
        "{name}: по этим правилам так не бывает, {why}",
    ),
    "position.no_counter": ("{counter} must be 0", "{counter} должно быть 0"),
    "position.counter_too_high": (
        "{counter} must be at most {most}",
        "{counter} должно быть не больше {most}",
    ),
    "position.tries_off_barrel": (
        "tries count only on the barrel",
        "попытки считают только на бочке",
    ),
    "position.not_opened": (
        "a player who has not opened has no {counter}; write 0,opened,...",
        "до старта {counter} равно 0",
    ),
    "position.never_falls": (
        "no score falls back to 0",
        "счёт не может упасть до нуля",
    ),
    "position.not_a_standing": (
        "{text} is no score or standing; write 480, or 480,bolts=2 or 880,tries=1,falls=2",
        "{text} — это не счёт; напишите 480, или 480,болты=2, или 880,попытки=1,падения=2",
    ),
    "position.seat_count": ("the number of seats", "число игроков"),
    "position.seats": (
        "a game seats 2 to {most} players, not {count}",
        "играть могут от 2 до {most} игроков, а не {count}",
    ),
    "position.seats_differ": (
        "there are {seats} seats and {count} scores; give a score for each seat",
        "игроков {seats}, а значений счёта {count}; укажите счёт каждого игрока",
    ),
    "position.turn_wins": (
        "the score and the turn's points make {total}, and must be below the target, {goal}; "
        "a bank of that wins",
        "счёт и очки хода дают {total}, а нужно меньше цели, {goal}; такая запись выигрывает",
    ),
    "position.turn_past_target": (
        "the score and the turn's points make {total}, and must be below the target, {goal}",
        "счёт и очки хода дают {total}, а нужно меньше цели, {goal}",
    ),
    "position.turn_past_barrel": (
        "the score and the turn's points make {total}, and must be below the barrel, {goal}; "
        "a turn that reaches it is banked",
        "счёт и очки хода дают {total}, а нужно меньше бочки, {goal}; такой ход записывают",
    ),
    "position.no_dice": (
        "dice left must be at least 1; hot dice leave all {dice}",
        "бросают хотя бы один кубик; если сыграли все, бросают снова {dice:dice}",
    ),
    "position.wrong_roll": (
        "the roll has {given} dice, and {left} are left",
        "в броске {given:dice}, а бросать нужно {left:dice}",
    ),
    "position.no_move": (
        "{text} is no move; write 'keep 1 5' or 'bank'",
        "{text} — это не ход",
    ),
    "game.unreachable": (
        "the target {target} can never be hit exactly under these rules",
        "по этим правилам нельзя набрать ровно {target}",
    ),
}
