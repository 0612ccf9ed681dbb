require "bunny"
require_relative "carriers"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
quotes = channel.queue("quotes", durable: true)

channel.prefetch(1)
quotes.subscribe(manual_ack: true) do |delivery, properties, city|
  reply = lambda do |type, text|
    about = { type: type, correlation_id: properties.correlation_id }
    channel.default_exchange.publish(text, routing_key: properties.reply_to, **about)
  end
  if properties.reply_to
    price = find_price(city) { |step| reply.call("progress", step) }
    reply.call("result", price)
  end
  channel.ack(delivery.delivery_tag)
end
puts "Waiting for requests. Press Ctrl+C to stop."
sleep
