version: 1
preset: strict
