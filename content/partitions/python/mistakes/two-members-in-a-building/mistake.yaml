check: spreads-the-members
