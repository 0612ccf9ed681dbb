check: survives-a-restart
