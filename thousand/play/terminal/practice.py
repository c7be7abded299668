"""Practice in a terminal: one position at a time, until each has been answered rightly."""

import contextlib
from collections import deque

from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.errors import IllegalMoveError, InvalidInputError
from thousand.language.message import Message, message_of
from thousand.play.practice import Answers, Exercise
from thousand.play.terminal import commands
from thousand.play.terminal.display import show_roll
from thousand.play.terminal.screen import Leave, Screen
from thousand.solving.coach import loss_of
from thousand.solving.solution import advice_at, solve
from thousand.text import advice

_CLOSE_ENOUGH = 0.00005  # A loss that prints as 0.00% counts as a right answer.


def practise(screen: Screen, exercises: list[Exercise], answers: Answers) -> None:
    """Ask the exercises in order. One that is missed comes back after the others."""
    say, waiting = screen.say, deque(enumerate(exercises, start=1))
    first_answers: dict[int, bool] = {}  # This says whether each exercise's first try was right.
    with contextlib.suppress(Leave):  # `Leave` is raised when the person quits.
        while waiting:
            number, exercise = waiting.popleft()
            title = "practice.again" if number in first_answers else "practice.number"
            screen.rule(say(title, number=number, count=len(exercises)))
            right = _ask_and_grade(screen, exercise)
            if not right:
                waiting.append((number, exercise))
            if number not in first_answers:
                first_answers[number] = right
                try:
                    answers.note(exercise, right)
                except OSError as error:
                    screen.warn(Message("practice.not_saved", cause=message_of(error)))
    if first_answers:
        right_count, count = sum(first_answers.values()), len(first_answers)
        screen.show(f"\n{say('practice.result', right=right_count, count=count)}", "bold")


def _ask_and_grade(screen: Screen, exercise: Exercise) -> bool:
    """Ask for a move and explain the best one. Return whether the answer was as good."""
    say, rules, now = screen.say, exercise.rules, exercise.position
    game, solution = Game(rules, position=now), solve(rules)
    screen.show(advice.rules_sentence(say, rules), "dim")
    screen.show(advice.scores_sentence(say, rules, now))
    show_roll(screen, game)
    move, moves = _read_answer(screen, game), advice_at(solution, now)
    loss = loss_of(moves, move)
    if right := loss < _CLOSE_ENOUGH:
        screen.show(say("practice.right"), "green")
    else:
        screen.show(say("practice.wrong", loss=loss, best=say.move(moves[0])), "yellow")
    mistake = exercise.played if right else move  # `played` is the mistake made in the game.
    screen.show(advice.why(say, solution, now, mistake), "cyan")
    return right


def _read_answer(screen: Screen, game: Game) -> Move:
    say = screen.say
    while True:
        line = screen.read(say("practice.ask"))
        if not line:
            continue
        try:
            return commands.read_move(game, *commands.split(line, say.lang))
        except IllegalMoveError as error:
            screen.warn(say.refusal(game.rules, error))
        except InvalidInputError:
            guess = next((each for each in commands.near_misses(line) if _is_move(game, each)), "")
            screen.warn(say("did_you_mean", line=guess) if guess else say("practice.help"))


def _is_move(game: Game, line: str) -> bool:
    try:
        return bool(line and commands.read_move(game, *commands.split(line)))
    except (IllegalMoveError, InvalidInputError):
        return False
