- id: condorlint
  name: condorlint
  description: Check HTCondor configuration, also in templates, scripts and YAML files.
  entry: condorlint lint --detect
  language: python
  types: [file]
  require_serial: true
