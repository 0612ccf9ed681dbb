check: ends-the-alarm
