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
      - "api.*: drop the option *error*"
  - reason: Flask itself answers 400 when a field is missing from the form.
    mutants:
      - 'api.py: drop *return {"error": "Send a text."}*'
  - reason: The routes may be added in any order, also once the server has been told to listen.
    mutants:
      - "api.js: swap app.post(* and app.get(*"
      - "api.js: swap app.get(* and app.listen(*"
  - reason: This worker takes five seconds, so the api saves first either way.
    mutants:
      - "api.*: swap jobs.save(*"
