check: tells-the-status
