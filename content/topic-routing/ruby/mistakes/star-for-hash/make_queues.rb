require_relative "studio"

def subscribe(channel, queue, pattern)
  channel.queue(queue, durable: true).bind("events", routing_key: pattern)
  puts "#{queue} gets #{pattern}"
end

connection, channel = connect

subscribe(channel, "asset_changes", "*.*.asset.change")
subscribe(channel, "project_abc", "*.abc.#")
ARGV.each { |site| subscribe(channel, "site_#{site}", "#{site}.#") }

connection.close
