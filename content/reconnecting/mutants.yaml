format: 1
harmless:
  - reason: Any ceiling from a few seconds to a minute is right.
    mutants:
      - "link.*: change 30* to *"
  - reason: Any first wait under three seconds is right, and so is any growth and any share of jitter.
    mutants:
      - "link.py: change 1 to 2 in limit = 1*"
      - "link.js: change 1000 to *"
      - "link.*: change 2 to 3 in *"
      - "link.js: change 2 to 1 in await sleep(*"
      - "link.*: swap *sleep(* and limit = *"
      - "link.*: swap try* and *sleep(*"
      - "link.*: cap *sleep(*"
  - reason: The exercise asks for no such output.
    mutants:
      - "link.*: drop *No connection:*"
      - 'sensor.*: drop *("Sent", reading)'
      - 'sensor.*: swap *("Sent", reading)*'
  - reason: The two steps do not depend on each other.
    mutants:
      - "sensor.py: swap channel.queue_declare(* and channel.confirm_delivery()"
  - reason: The exercise sets no pace for the sensor.
    mutants:
      - "sensor.*: drop *sleep(*"
      - "sensor.*: change * in *sleep(*"
  - reason: The exercise says nothing of errors that come while the connection is open.
    mutants:
      - "link.js: drop if (isOpen) *"
      - "link.js: drop throw error"
      - "link.js: drop isOpen = true*"
      - "link.js: flip isOpen = true*"
