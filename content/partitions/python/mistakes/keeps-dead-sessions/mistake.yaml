check: survives-a-cut
