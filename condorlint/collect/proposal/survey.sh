# shellcheck shell=sh disable=SC2154,SC2034,SC2086
# Extends the probe: sends the files and folders of $wanted, and of $located only names and digests.

# Each name by which the path leads to its file, with the folders resolved.
send_names() {
  frame names "$1"
  link=$1 hops=0
  while [ $((hops += 1)) -le 20 ]; do
    case $link in /*) ;; *) link=./$link ;; esac
    above=$(cd -P "${link%/*}/" 2>/dev/null && pwd -P) || return
    printf '%s\n' "${above%/}/${link##*/}"
    [ -h "$link" ] && link=$(readlink "$link") || return
    case $link in /*) ;; *) link=$above/$link ;; esac
  done
}

describe_entry() {
  access_of "$1"
  [ ! -d "$1" ] || access=${access}d
  frame entry "$1"
  printf '%s' "$access"
  send_names "$1"
}

send_entry() {
  describe_entry "$1"
  [ "$access" = r ] && [ -f "$1" ] || return 0
  frame text "$1"
  head -c "$text_limit" <"$1"
}

prepare() {
  root=${CONDOR_CONFIG-}
  for place in /etc/condor/condor_config /usr/local/etc/condor_config ~condor/condor_config; do
    [ -n "$root" ] || [ ! -e "$place" ] || root=$place
  done
  frame root "$root"
  IFS=$nl
  for path in $located; do
    describe_entry "$path"
    [ "$access" = r ] && [ -f "$path" ] || continue
    frame digest "$path"
    head -c "$text_limit" <"$path" | keyed_digest
  done
  for path in $root $wanted; do
    send_entry "$path"
    [ "$access" = rd ] || continue
    set +f
    set -- "${path%/}"/* "${path%/}"/.*
    set -f
    for member; do
      [ ! -d "$member" ] && { [ -e "$member" ] || [ -h "$member" ]; } || continue
      frame member "$path"
      printf '%s' "${member##*/}"
      send_entry "$member"
    done
  done
  frame end
  exit
}
