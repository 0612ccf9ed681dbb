format: 1
harmless:
  - reason: The exercise says nothing of other paths.
    mutants:
      - "server.py: drop if self.path != *"
      - "server.js: drop if (request.method !== *"
      - "server.*: drop return *404*"
      - "server.*: change 404 to *"
      - "server.py: swap if self.path != *"
  - reason: The server gives the same answers without it.
    mutants:
      - "server.py: drop return None"
      - "server.js: drop return undefined"
      - "server.js: drop throw error"
      - "server.py: drop self.send_header(*"
      - 'server.js: *request.setEncoding("utf8")*'
  - reason: The exercise asks for no such output.
    mutants:
      - 'server.py: *print("Listening on port", PORT)*'
  - reason: The two steps do not depend on each other.
    mutants:
      - "server.py: swap * and channel.confirm_delivery()"
      - "server.js: swap connection.on(*"
      - 'server.js: swap request.on("data", *'
  - reason: The caller still gets its status.
    mutants:
      - "server.py: swap self.send_header(* and self.end_headers()"
  - reason: The provider always gives a length.
    mutants:
      - "server.py: change 0 to 1 in body = *"
