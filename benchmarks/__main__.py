"""`python -m benchmarks [SECTION ...]`."""

import platform
import sys

import numba
from llvmlite import binding

from benchmarks import arena, commands, growth, simulator, solver
from thousand.system.threads import cores

SECTIONS = {
    module.__name__.removeprefix("benchmarks."): module.figures
    for module in (solver, commands, arena, simulator, growth)
}


def main(names: list[str]) -> None:
    if not set(names) <= SECTIONS.keys():
        sys.exit(f"The sections are {', '.join(SECTIONS)}")
    print(
        f"{binding.get_host_cpu_name()}, {cores()} cores; "
        f"Python {platform.python_version()}, numba {numba.__version__}"
    )
    for name in names or SECTIONS:
        print(f"\n| {name.capitalize():<52} | {'Measured':>18} | {'Must':>10} | {'Aim':>10} | |")
        print(f"|{'-' * 54}|{'-' * 19}:|{'-' * 11}:|{'-' * 11}:|-|")
        for figure in SECTIONS[name]():
            print(figure, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
