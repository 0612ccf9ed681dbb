format: 1
harmless:
  - reason: The exercise sets no prefetch limit.
    mutants:
      - "worker.py: *channel.basic_qos(*"
      - "worker.js: *channel.prefetch(*"
  - reason: pika has sent everything by then, and the connection ends with the program.
    mutants:
      - "monitor.py: drop connection.close()"
  - reason: Any heartbeat of 60 seconds or less is right, as the default is.
    mutants:
      - "worker.py: drop the option heartbeat=5"
      - "worker.py: change 5 to * in connection = *"
  - reason: Any exit code other than 0 is right, as that of a crash is.
    mutants:
      - "worker.*: change 1 to 2 in *.exit(1)"
      - 'worker.js: drop connection.on("error", *'
  - reason: The two steps do not depend on each other.
    mutants:
      - "worker.js: swap connection.on(*"
      - "worker.py: swap screen_for_fraud() and *"
      - "worker.js: swap screenForFraud() and *"
  - reason: The line comes in the same instant as the save.
    mutants:
      - "worker.*: swap apply(purchase) and *Done *"
  - reason: A purchase's time is never below 1.
    mutants:
      - "worker.*: change 0 to 1 in if *purchase*time* >= *"
  - reason: A millisecond or a decimal more or less changes nothing.
    mutants:
      - "worker.js: change 0 to 1 in await sleep(0)"
      - "worker.js: change 1 to * in console.log(*"
  - reason: Its work is done by then, and the exercise does not ask it to end.
    mutants:
      - "monitor.js: drop await connection.close()"
  - reason: JSON.parse turns a buffer into text by itself.
    mutants:
      - "worker.js: leave bytes undecoded *"
