# yaml-language-server: $schema=../../schemas/src/main/resources/io/catchment/schemas/pipeline/pipeline.schema.json
name: plants
sources: [leeds, lyon, porto, turku]

tables:
  readings:
    columns: {plant: STRING, machine: STRING, heat: INT}
    key: [plant, machine]
    source: plant
  machines:
    columns: {plant: STRING, machine: STRING, running: BOOLEAN}
    key: [plant, machine]
    source: plant
  regions:
    columns: {plant: STRING, region: STRING}
    static: regions.csv

inputs:
  feed: {type: changelog, path: changes}

views:
  overheating:
    sql: >-
      SELECT r.plant, r.machine, r.heat
      FROM readings r
      JOIN machines m ON m.plant = r.plant AND m.machine = r.machine
      JOIN regions g ON g.plant = r.plant
      WHERE r.heat > 90 AND m.running AND g.region = 'west'
