check: retries-mail
