require "bunny"
require_relative "carriers"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
quotes = channel.queue("quotes", durable: true)

channel.prefetch(1)
quotes.subscribe(manual_ack: true) do |delivery, properties, city|
  price = find_price(city) { |step| puts step }
  channel.default_exchange.publish(price, routing_key: "replies", type: "result")
  channel.ack(delivery.delivery_tag)
end
puts "Waiting for requests. Press Ctrl+C to stop."
sleep
