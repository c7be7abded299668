"""`python -m benchmarks [SECTION ...]`."""

import os
import platform
import sys
import tempfile

import numba
from llvmlite import binding

from benchmarks import arena, commands, folk, growth, passes, simulator, solver
from thousand.system.threads import cores

SECTIONS = {
    module.__name__.removeprefix("benchmarks."): module.figures
    for module in (solver, folk, passes, commands, arena, simulator, growth)
}


def main(names: list[str]) -> None:
    if not set(names) <= SECTIONS.keys():
        sys.exit(f"The sections are {', '.join(SECTIONS)}")
    print(
        f"{binding.get_host_cpu_name()}, {cores()} cores; "
        f"Python {platform.python_version()}, numba {numba.__version__}"
    )
    home = tempfile.TemporaryDirectory()  # the user's cache would spare the work
    os.environ["THOUSAND_HOME"] = home.name
    for name in names or SECTIONS:
        print(f"\n| {name.capitalize()} | Measured | Beside it |\n|---|--:|---|")
        for figure in SECTIONS[name]():
            print(figure, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
