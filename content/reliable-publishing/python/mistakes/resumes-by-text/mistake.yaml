check: logs-the-unconfirmed
