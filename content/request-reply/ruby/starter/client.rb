require "bunny"
require "securerandom"

pending = ARGV.dup

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
channel.queue("quotes", durable: true)
replies = channel.queue("replies", durable: true)

replies.subscribe do |_delivery, properties, text|
  puts "#{pending.shift}: #{text}" unless pending.empty?
end

ARGV.each do |city|
  channel.default_exchange.publish(city, routing_key: "quotes")
end

sleep 0.05 until pending.empty?
connection.close
