check: keeps-the-heartbeat
