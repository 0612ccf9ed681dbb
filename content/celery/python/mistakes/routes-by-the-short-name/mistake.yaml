check: routes-and-answers
