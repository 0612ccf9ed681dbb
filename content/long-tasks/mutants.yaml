format: 1
harmless:
  - reason: Any heartbeat of 60 seconds or less is right, as the default is.
    mutants:
      - "worker.py: drop the option heartbeat=5"
      - "worker.py: change 5 to * in connection = *"
  - reason: A worker may take up to three seconds to notice the signal.
    mutants:
      - "worker.py: change 1 to * in connection.process_data_events(*"
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "worker.py: drop connection.close()"
  - reason: The two steps do not depend on each other.
    mutants:
      - "worker.py: swap *in_hand.add(*"
      - "worker.py: swap * and in_hand.remove(*"
      - "worker.py: swap signal.signal(*"
  - reason: That function runs after the conversion, so only the line of output comes later.
    mutants:
      - "worker.py: acknowledge first *"
