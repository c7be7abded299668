"""Files as plain data: reading them as people save them, and writing them safely."""
