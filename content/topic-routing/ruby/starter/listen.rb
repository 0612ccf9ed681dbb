require_relative "studio"

_connection, channel = connect
queue = channel.queue("", exclusive: true)
ARGV.each { |pattern| queue.bind("events", routing_key: pattern) }

queue.subscribe { |delivery, _properties, body| puts "#{delivery.routing_key} #{body}" }
puts "Listening for #{ARGV.join(" ")}"
sleep
