- id: gistgraph-check
  name: gistgraph check
  description: Report methods whose name contradicts their body.
  entry: gistgraph check --skip-generated
  language: python
  files: \.(java|cs|py)$
  require_serial: true # It spreads the files over the cores itself.

- id: gistgraph-doc
  name: gistgraph doc
  description: Add doc comments to methods that have none.
  entry: gistgraph doc --write --skip-generated
  language: python
  files: \.(java|cs|py)$
  require_serial: true
