check: fills-its-slots
