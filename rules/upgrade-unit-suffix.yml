family: versions
severity: error
summary: An expression has a number such as 4G, which 23.9.6 no longer parses
why: >
  Until 23.9.6 a number in a ClassAd expression could end in B, K, M, G or T. Since then such an expression does
  not parse. On an older host this is a warning when --target-version reaches that release. Log sizes, periods and
  slot types have parsers of their own. Ganglia's metric files are not read.
fix: Write the number out, in the unit of the knob or attribute.
versions: 23.9.6 and later
evidence: [src/classad/lexer.cpp]
examples:
  - title: a suffix in a macro that START uses
    hosts: {ep: "LIMIT = 4G\nSTART = TARGET.DiskUsage < $(LIMIT)\n"}
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:9", says: "4294967296"}
  - title: the same before an upgrade
    target_version: "24.0"
    hosts: {ep: {version: 23.0.3, config: "START = TARGET.DiskUsage < 4G\n"}}
    fires: {hosts: [ep], knob: START, at: "50-site.conf:1:28", severity: warning}
  - title: an old host, and no upgrade in sight
    hosts: {ep: {version: 23.0.3, config: "START = TARGET.DiskUsage < 4G\n"}}
  - title: strings, names, log sizes and periods
    hosts:
      ep: |
        START = TARGET.Size == "4G" || TARGET.Has10G
        MAX_STARTD_LOG = 10M
        STARTD_CRON_PROBE_PERIOD = 5m
        JAVA_EXTRA_ARGUMENTS = -Xmx 2G
