check: survives-a-crash
