check: leaks-nothing
