"""`thousand rules`."""

from typing import Annotated

from typer import Option

from thousand.cli.options import Report
from thousand.core.rules import Rules
from thousand.system.text import columns


def rules(
    rules: Rules, toml: Annotated[bool, Option("--toml", help="Print a file to edit.")] = False
) -> Report:
    """Show the rules that the flags describe."""
    if toml:
        return Report(rules.to_dict(), rules.to_toml().rstrip())

    def yes(on: bool) -> str:
        return "yes" if on else "no"

    switches = [
        ("Dice", str(rules.dice)),
        ("Target", f"exactly {rules.target}" if rules.exact_finish else f"{rules.target} or more"),
        ("Start", f"a first bank needs {rules.opening}" if rules.opening else "off"),
        ("Trap", ", ".join(f"{low}-{high}" for low, high in rules.traps) or "off"),
        ("May keep part of what scores", yes(rules.partial_keep)),
        ("May bank part of what scores", yes(rules.partial_bank and rules.partial_keep)),
        ("Must roll hot dice", yes(rules.must_roll_hot_dice)),
    ]
    groups = [(" ".join(g), str(p)) for g, p in rules.scoring.items() if len(g) <= rules.dice]
    text = f"{columns(switches, '<<')}\n\n{columns([('Group', 'Points'), *groups], '<>')}"
    return Report(rules.to_dict(), text)


COMMANDS = (rules,)
