check: compensates
