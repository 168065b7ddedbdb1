# shellcheck shell=sh disable=SC2154,SC2034
# Replaces the probe: sends only the answers to $schedd_queries, from schedds that an earlier visit found.

# Each line of $schedds has a name, an address and any address file, with tabs between.
read_host() {
  spare_known_hosts
  role=SCHEDD
  printf '%s\n' "$schedds" | while IFS=$tab read -r name address address_file; do
    # The schedd may have restarted since.
    [ -f "$address_file" ] && [ -r "$address_file" ] && read -r address <"$address_file"
    (greet_daemon && query_schedd) </dev/null
  done
  frame end
}
