check: shares-a-backlog
