require "bunny"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
queue = channel.queue("hello", durable: true)

queue.subscribe(manual_ack: true) do |delivery, _properties, body|
  puts "Received #{body}"
  channel.ack(delivery.delivery_tag)
end
puts "Waiting for messages. Press Ctrl+C to stop."
sleep
