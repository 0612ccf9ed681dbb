require "bunny"

RULES = {}

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel

channel.queue("dead_orders", durable: true)
channel.queue("orders", durable: true, arguments: RULES)
puts "The queues are ready."

connection.close
