"""`MoveTable` has moved to `tabulating`."""

from thousand.strategies.tabulating import MoveTable as MoveTable
