require "bunny"

STUDIO_URI = "amqp://guest:guest@localhost:5672/%2F"

def connect
  connection = Bunny.new(STUDIO_URI).start
  channel = connection.create_channel
  channel.topic("events", durable: true)
  [connection, channel]
end
