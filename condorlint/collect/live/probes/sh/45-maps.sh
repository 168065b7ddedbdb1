# shellcheck shell=sh disable=SC2154,SC2034,SC2086,SC2016
# The text of the map files, and of what they include.

# From a verbose dump: the value of each knob that names a map.
map_paths_awk='
/^[^ #]/ { name = toupper($1) }
/^ # expanded: ./ && name ~ ENVIRON["cl_maps"] && !seen[$0]++ { print substr($0, 14) }'

# From a map: the path of each @include, where a relative one starts at the folder of the map.
map_includes_awk='
$1 == "@include" && NF > 1 {
  path = $2; folder = ENVIRON["map"]
  if (match($0, /"[^"]*"/)) path = substr($0, RSTART + 1, RLENGTH - 2)
  if (path !~ /^\// && sub(/[^\/]*$/, "", folder)) path = folder path
  print path
}'

send_map() {
  [ -f "$1" ] && [ -r "$1" ] && [ $((maps_sent += 1)) -le "$map_count_limit" ] || return
  frame map "$1"
  head -c "$map_limit" <"$1"
}

read_maps() {
  case $tool_dump in *[Mm][Aa][Pp][Ff][Ii][Ll][Ee]*) ;; *) return ;; esac
  export cl_maps map
  maps_sent=0 IFS=$nl
  for map in $(printf '%s\n' "$tool_dump" | awk "$map_paths_awk"); do
    send_map "$map" || continue
    for included in $(head -c "$map_limit" <"$map" | awk "$map_includes_awk"); do
      plans="$plans${nl}folder $included"
      set +f
      for member in "$included" "${included%/}"/*; do send_map "$member"; done
      set -f
    done
  done
  unset IFS
}
