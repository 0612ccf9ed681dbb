check: withdraws-requests
