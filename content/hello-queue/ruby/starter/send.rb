require "bunny"

body = "Hello, world"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
channel.queue("hello", durable: true)

channel.default_exchange.publish(body, routing_key: "hello")
puts "Sent #{body}"

connection.close
