check: keeps-thirty-days
