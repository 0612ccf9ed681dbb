services:
  rabbitmq:
    image: rabbitmq:4.2-management

  api:
    build: .
    command: python api.py
    init: true
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      AMQP_URL: amqp://localhost

  worker:
    build: .
    command: python worker.py
    init: true
    environment:
      AMQP_URL: amqp://localhost
