# yaml-language-server: $schema=../../schemas/src/main/resources/io/catchment/schemas/pipeline/pipeline.schema.json
name: cadastre

tables:
  properties:
    columns: {deed: INT, street: STRING, flat: STRING}
    key: [deed]
  apartments:
    columns: {id: INT, address: STRING, number: STRING, area: INT}
    key: [id]
  local_tax:
    columns: {id: INT, address: STRING, number: STRING, amount: INT}
    key: [id]
  apartment_links:
    columns: {holder: STRING, known_as: STRING, entity: STRING}
    key: [holder, known_as]

inputs:
  ministry: {type: changelog, path: changes/ministry, tables: [properties]}
  town: {type: changelog, path: changes/town, tables: [apartments, local_tax, apartment_links]}

features:
  apartment_number:
    links: apartment_links
    publish_entities: true
    suppliers:
      apartments: {entity: [address, number], value: number}
      local_tax: {entity: [address, number], value: number}
    users:
      properties: {entity: [street, flat], value: flat}
