check: restarts-in-turn
