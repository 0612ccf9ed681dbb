require "bunny"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel

name = "all_logs"
queue = channel.queue(name, durable: true)

queue.subscribe { |_delivery, _properties, line| puts line }
puts "Waiting for logs. Press Ctrl+C to stop."
sleep
