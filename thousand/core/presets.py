"""The presets, for the modules that still import them from here."""

from thousand.core.switches import PRESETS as PRESETS
