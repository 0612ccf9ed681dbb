require "json"
require_relative "studio"

site, event, project = ARGV

key = event

connection, channel = connect
channel.basic_publish({ site: site, event: event, project: project }.to_json, "events", key)
puts "Announced #{key}"

connection.close
