- insert:
    - id: compaction-continuum
      name: dsh-continuum
      config: {}
