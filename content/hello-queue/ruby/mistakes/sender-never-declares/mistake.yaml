check: sender-first
