"""The board as HTML. The templates escape all text, so a player's name never becomes markup."""

import jinja2

from thousand.core.positions import MAX_SEATS
from thousand.language.message import translated
from thousand.play import house_rules
from thousand.play.notebook.controller import QUICK_RULES, Controller
from thousand.play.notebook.game_view import GameView
from thousand.play.pips import PIPS
from thousand.text import advice, effects, reviews, rules

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("thousand.play.notebook"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(translated=translated, percent=lambda share: f"{share:.1%}")
_TEMPLATES.globals.update(MAX_SEATS=MAX_SEATS, PIPS=PIPS, QUICK_RULES=QUICK_RULES)
_TEMPLATES.globals.update(
    advice=advice, effects=effects, house_rules=house_rules, reviews=reviews, rules_text=rules
)


def draw_page(controller: Controller) -> str:
    say, state = controller.say, controller.state
    return _TEMPLATES.get_template("page.html").render(
        board=controller, say=say, state=state, game=state.game, view=GameView(controller)
    )
