require "json"

RATES = JSON.parse(File.read(File.join(__dir__, "rates.json")))

# Takes a few seconds, and yields a text as each step begins.
def find_price(city)
  return "no service" unless RATES.key?(city)

  ["asking the carriers", "comparing offers"].each do |step|
    yield step
    sleep RATES[city]["seconds"] / 2.0
  end
  "#{RATES[city]["euros"]} EUR"
end
