require "bunny"

order = ARGV[0]
seconds = ARGV[1]&.to_i

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel

options = { routing_key: "orders", persistent: true }
options[:expiration] = (seconds * 1000).to_s if seconds
channel.default_exchange.publish(order, options)
puts "Ordered #{order}"

connection.close
