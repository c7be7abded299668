"""Playing: the session, the settings and the saves, which the terminal and the board share."""
