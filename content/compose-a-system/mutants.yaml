format: 1
harmless:
  - reason: Without it a container takes ten seconds to stop, which the exercise allows.
    mutants:
      - "compose.yaml: drop init: true*"
  - reason: The default is slower or less patient, and works too.
    mutants:
      - "compose.yaml: drop interval: 5s"
      - "compose.yaml: drop start_period: 60s"
  - reason: The exercise names only the status code of an error.
    mutants:
      - "api.*: drop *error*"
  - reason: This worker takes five seconds, so the api saves first either way.
    mutants:
      - "api.*: swap jobs.save(*"
  - reason: The check sends one request at a time.
    mutants:
      - "api.py: *threaded*"
