require "bunny"

body = ARGV.empty? ? "Hello, world" : ARGV.join(" ")

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel

channel.default_exchange.publish(body, routing_key: "hello")
puts "Sent #{body}"

connection.close
