check: verifies-the-broker
