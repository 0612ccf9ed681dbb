check: bills-once
