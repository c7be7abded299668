"""The machine: its memory, threads and executors, and progress on its screen."""
