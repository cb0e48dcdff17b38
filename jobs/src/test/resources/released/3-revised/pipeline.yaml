# The release that wrote this state divided integers in "rates", and rejected the row that has no end.
name: revised
tables:
  items: {columns: {id: INT, a: INT, b: INT, ends: DATE}, key: id}
inputs:
  feed: {type: changelog, path: changes}
views:
  ends: {sql: "SELECT id, ends FROM items"}
  rates: {sql: "SELECT id, a / b::float AS rate FROM items"}
  halves: {sql: "SELECT id, extract(day FROM ends) / 2 AS half FROM items"}
