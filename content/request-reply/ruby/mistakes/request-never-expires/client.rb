require "bunny"
require "securerandom"

requests = ARGV.to_h { |city| [SecureRandom.uuid, city] }
pending = requests.dup

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
channel.queue("quotes", durable: true)
replies = channel.queue("", exclusive: true)

replies.subscribe do |_delivery, properties, text|
  next unless pending.key?(properties.correlation_id)

  puts "#{pending[properties.correlation_id]}: #{text}"
  pending.delete(properties.correlation_id) if properties.type == "result"
end

requests.each do |id, city|
  about = { reply_to: replies.name, correlation_id: id }
  channel.default_exchange.publish(city, routing_key: "quotes", **about)
end

deadline = Time.now + 10
sleep 0.05 until pending.empty? || Time.now > deadline
connection.close

pending.each_value { |city| puts "#{city}: Timed out" }
exit pending.empty?
