require "bunny"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
channel.fanout("logs", durable: true)

queue = channel.queue("", durable: true)
queue.bind("logs")

queue.subscribe { |_delivery, _properties, line| puts line }
puts "Waiting for logs. Press Ctrl+C to stop."
sleep
