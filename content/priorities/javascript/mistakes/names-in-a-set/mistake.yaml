check: sorts-the-backlog
