check: times-out
