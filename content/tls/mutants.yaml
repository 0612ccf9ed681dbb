format: 1
harmless:
  - reason: The exercise asks for no output.
    mutants:
      - 'send.*: drop *("Sent", text)'
      - 'send.py: swap with * and print("Sent", text)'
  - reason: The two steps do not depend on each other.
    mutants:
      - "send.py: swap channel.confirm_delivery() and channel.queue_declare(*"
  - reason: The broker offers only the login by certificate, so nobody gets in without one.
    mutants:
      - "rabbitmq.conf: drop ssl_options.fail_if_no_peer_cert *"
      - "users.sh: drop ctl clear_password *"
