check: demands-a-certificate
