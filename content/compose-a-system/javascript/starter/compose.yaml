services:
  rabbitmq:
    image: rabbitmq:4.2-management

  api:
    build: .
    command: node api.js
    init: true
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      AMQP_URL: amqp://localhost

  worker:
    build: .
    command: node worker.js
    init: true
    environment:
      AMQP_URL: amqp://localhost
