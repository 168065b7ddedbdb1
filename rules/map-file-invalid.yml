family: security
severity: warning
summary: A line of a map file is skipped or misread, or a map is used and not loaded
why: >
  HTCondor at most logs a line of a map that it cannot use. Those whom the line is for get no identity or
  group, and are refused or accounted wrongly. The same holds for a line for one name that comes after a wider
  pattern with another result in the same file.

  The rule reads CERTIFICATE_MAPFILE and the maps of `userMap` that a daemon lists, with what they include.
  A file of more than 512 KB is not read, and neither is any after a host's first hundred.
fix: "Write each line as METHOD PRINCIPAL RESULT."
versions: all
evidence: [src/condor_utils/MapFile.cpp, src/condor_io/authentication.cpp, src/condor_utils/classad_usermap.cpp]
examples:
  - title: a spelling that only the lists of methods take
    hosts:
      ap:
        config: |
          CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/users.map
        files:
          users.map: |
            # The portal
            SCITOKEN "^https://tokens.example.org," portal
    fires: {hosts: [ap], knob: CERTIFICATE_MAPFILE, at: "users.map:2:1", says: Write SCITOKENS}
  - title: a name with slashes in an included folder
    hosts:
      ap:
        config: |
          CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/users.map
          CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = True
        files:
          users.map: "@include maps.d\n"
          maps.d/10-people: "SSL /DC=org/CN=alice alice\n"
    fires: {hosts: [ap], knob: CERTIFICATE_MAPFILE, at: "10-people:1:5", says: second slash}
  - title: a space in a list of groups
    hosts:
      ap: |
        SCHEDD_CLASSAD_USER_MAP_NAMES = Groups
        CLASSAD_USER_MAPDATA_Groups = * alice physics, chemistry
    fires: {hosts: [ap], knob: CLASSAD_USER_MAPDATA_Groups, at: "50-site.conf:2", says: the rest is dropped}
  - title: a map that the schedd does not load
    hosts:
      ap: |
        CLASSAD_USER_MAPDATA_Groups = * alice physics
        SYSTEM_PERIODIC_HOLD = userMap("Groups", Owner) =?= "banned"
    fires: {hosts: [ap], knob: SYSTEM_PERIODIC_HOLD, at: "50-site.conf:2", says: does not list it}
  - title: patterns, quoted names and comments
    hosts:
      ap:
        config: |
          CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/users.map
          CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = True
        files:
          users.map: |
            SCITOKENS /^https:\/\/tokens\.example\.org,(.*)$/i \1  # by subject
            ssl "/DC=org/CN=Front Desk" desk@example.org
  - title: a line that never matches, where users keep the name of their login
    hosts:
      ap:
        config: "CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/users.map\nCERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = False\n"
        files:
          users.map: |
            FS /^batch[0-9]+$/ batch
    fires: {hosts: [ap], knob: CERTIFICATE_MAPFILE, at: "users.map:1:4", severity: info}
  - title: a shell's wildcard in a pattern
    hosts:
      ap:
        config: |
          CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/identities
          CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = True
        files: {identities: "KERBEROS /^([a-z]+)@*$/ \\1@example.org\n"}
    fires: {hosts: [ap], knob: CERTIFICATE_MAPFILE, at: "identities:1", says: only repeats}
  - title: a dollar sign for a group, and an issuer without a subject
    hosts:
      ap:
        config: &slashes |
          CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/users.map
          CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = True
        files:
          users.map: |
            SCITOKENS /^https:\/\/a\.example\.org,(.*)$/ $1
            SCITOKENS /^https:\/\/b\.example\.org$/ pilot
    fires: {hosts: [ap], knob: CERTIFICATE_MAPFILE, at: "users.map:1", count: 2}
  - title: the line for one subject comes after that for its issuer
    hosts:
      ap:
        config: *slashes
        files:
          users.map: |
            SCITOKENS /^https:\/\/a\.example\.org,/ pilot
            SCITOKENS /^https:\/\/a\.example\.org,robot$/ robot
    fires: {hosts: [ap], knob: CERTIFICATE_MAPFILE, at: "users.map:2:1", says: above line 1}
  - title: lines that repeat a result or override another file, and patterns that need no comma
    hosts:
      ap:
        config: *slashes
        files:
          users.map: |
            SCITOKENS /^https:\/\/a\.example\.org,(.*)$/ \1
            SCITOKENS /^https:\/\/a\.example\.org,robot$/ robot
            SCITOKENS /^https:\/\/b\.example\.org.*$/ pilot
            SCITOKENS /-robot$/ robot$
            @include defaults.map
          defaults.map: |
            SCITOKENS "https://a.example.org,desk" guest
