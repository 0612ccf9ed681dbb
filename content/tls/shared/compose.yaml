services:
  rabbit:
    image: rabbitmq:4.2-management
    hostname: rabbit
    ports:
      - "127.0.0.1:5671:5671"
    volumes:
      - ./certs/broker:/certs:ro
      - ./rabbitmq.conf:/etc/rabbitmq/rabbitmq.conf:ro
      - ./enabled_plugins:/etc/rabbitmq/enabled_plugins:ro
