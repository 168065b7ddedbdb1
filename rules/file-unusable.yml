family: paths
severity: warning
summary: A map file, library or other file that a setting names cannot be read
why: >
  A daemon that cannot read a map file, a list of authorities or a plugin logs one line and goes on without it, so
  names stay unmapped and policies that use the map see nothing. A file is judged only where it is used: a user map
  that the daemon's list names, or a keytab where Kerberos is a method. In a config tree only the files inside it are judged.
fix: Install the file, readable by HTCondor's account, or correct the path.
versions: all
evidence: [src/condor_utils/classad_usermap.cpp, src/condor_io/authentication.cpp]
examples:
  - title: a user map is missing
    hosts:
      ap:
        config: "SCHEDD_CLASSAD_USER_MAP_NAMES = Groups\nCLASSAD_USER_MAPFILE_Groups = /etc/groups.map\n"
        live: {files: {/etc/groups.map: {kind: missing}}}
    fires: {hosts: [ap], knob: CLASSAD_USER_MAPFILE_Groups, at: "50-site.conf:2"}
  - title: the same lines where no schedd runs, and where the map is there
    hosts:
      ep:
        config: "SCHEDD_CLASSAD_USER_MAP_NAMES = Groups\nCLASSAD_USER_MAPFILE_Groups = /etc/groups.map\n"
        live: {files: {/etc/groups.map: {kind: missing}}}
      ap:
        config: "SCHEDD_CLASSAD_USER_MAP_NAMES = Groups\nCLASSAD_USER_MAPFILE_Groups = /etc/groups.map\n"
        live: {files: {/etc/groups.map: {kind: file}}}
  - title: a map file that only root can read
    hosts:
      cm:
        config: "CERTIFICATE_MAPFILE = /etc/hosts.map\n"
        live: {files: {/etc/hosts.map: {kind: file, mode: 0600, uid: 0, owner: root, group: root}}}
    fires: {hosts: [cm], knob: CERTIFICATE_MAPFILE, at: "50-site.conf:1", says: not readable}
