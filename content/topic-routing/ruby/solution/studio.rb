require "bunny"

STUDIO_URI = "amqp://pipeline:reel42@localhost:5672/%2Fstudio%2Fevents"

def connect
  connection = Bunny.new(STUDIO_URI).start
  channel = connection.create_channel
  channel.topic("events", durable: true)
  [connection, channel]
end
