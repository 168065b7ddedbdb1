- id: condorlint
  name: condorlint
  description: Check HTCondor configuration files.
  entry: condorlint lint
  language: python
  types: [file]
  files: (^|/)(condor_config[^/]*|(ht)?condor[^/]*/(.*/)?[^/]+\.(conf|config)|config\.d/[^/.][^/]*)$
  exclude: (\.(j2|jinja2?|erb|epp|sh|py|pl|patch)|~)$
  require_serial: true
