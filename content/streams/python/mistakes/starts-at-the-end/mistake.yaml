check: replays
