check: tells-why
