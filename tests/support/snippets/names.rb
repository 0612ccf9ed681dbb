# Reads a JSON list of sources, and prints the names of each, as `Names` in in-place.ts describes them.

require "json"
require "ripper"

def nodes(tree)
  tree.is_a?(Array) ? [tree, *tree.flat_map { |child| nodes(child) }] : []
end

def identifiers(trees)
  nodes(trees).select { |kind, _| kind == :@ident }.map { |_, name| name }.uniq
end

def names(source)
  all = nodes(Ripper.sexp(source) || (return nil))
  defined = identifiers(all.select { |kind, _| %i[var_field params def].include?(kind) }.map { |node| node[0] == :def ? node[1] : node })
  # A bare word that is no variable is parsed as a call.
  called = identifiers(all.select { |kind, _| kind == :vcall })
  { uses: (called - defined).reject { |name| Object.new.respond_to?(name, true) }, scopes: [defined] }
end

puts JSON.generate(JSON.parse($stdin.read.force_encoding("UTF-8")).map { |source| names(source) })
