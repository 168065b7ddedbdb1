# shellcheck shell=sh disable=SC2154,SC2034,SC2086,SC2016
# Facts about files, keys, accounts and the network.

# One letter a path: readable, unreadable, missing, or hidden behind a closed folder.
access_of() {
  if [ -e "$1" ]; then
    if [ -r "$1" ] && { [ ! -d "$1" ] || [ -x "$1" ]; }; then access=r; else access=u; fi
    return
  fi
  above=$1 access=m
  while case $above in */*) ;; *) false ;; esac; do
    above=${above%/*}
    if [ -e "${above:-/}" ]; then
      [ -d "${above:-/}" ] && [ ! -x "${above:-/}" ] && access=h
      return
    fi
  done
}

list_access() {
  IFS=$nl
  for entry in $(printf '%s\n' "$plans" | awk '/^(path|folder) ./ && !seen[$0]++'); do
    path=${entry#* }
    access_of "$path"
    printf '%s %s\n' "$access" "$path"
    case $entry in folder*) [ -d "$path" ] && [ "$access" = r ] || continue ;; *) continue ;; esac
    printf 'l %s\n' "$path"
    set +f
    for member in "$path"/* "$path"/.[!.]*; do
      [ -e "$member" ] || [ -h "$member" ] || continue
      access_of "$member"
      printf 'e %s\n%s %s\n' "${member##*/}" "$access" "$member"
    done
    set -f
  done
}

read_files() {
  listing=$(list_access)
  frame access
  printf '%s\n' "$listing"
  IFS=$nl
  # shellcheck disable=SC2046
  set -- $(printf '%s\n' "$listing" | awk '/^[ru] / && !seen[$0]++ { print substr($0, 3) }')
  unset IFS
  [ $# -gt 0 ] || return
  case $kernel in
    Darwin | *BSD) send stat '' stat -L -f '%Xp%t%u%t%Su%t%Sg%t%m%t%z%t%N' -- "$@" ;;
    *) send stat '' stat -L -c "%f$tab%u$tab%U$tab%G$tab%Y$tab%s$tab%n" -- "$@" ;;
  esac
}

# A key leaves the host only as a digest that is keyed for this run, and a token only without its signature.
read_credentials() {
  set --
  for knob in SEC_PASSWORD_FILE SEC_TOKEN_POOL_SIGNING_KEY_FILE; do
    line_of "$master_plan" "$knob"
    [ "$found" = "${1-}" ] || set -- "$@" "$found"
  done
  line_of "$master_plan" SEC_PASSWORD_DIRECTORY
  keys=$found
  line_of "$master_plan" SEC_TOKEN_SYSTEM_DIRECTORY
  set +f
  [ -z "$keys" ] || for key in "$keys"/*; do [ "$key" = "${1-}" ] || set -- "$@" "$key"; done
  for key; do
    [ -f "$key" ] && [ -r "$key" ] || continue
    frame key "$key"
    { printf '%s' "$digest_key" && cat <"$key"; } | { sha256sum || shasum -a 256; } 2>/dev/null
  done
  if [ -n "$found" ] && access_of "$found" && [ "$access" = r ] || [ "$access" = m ]; then
    frame tokens
    for file in "$found"/*; do
      [ -f "$file" ] || continue
      printf 'file %s\n' "$file"
      [ -r "$file" ] && sed -n 's/^[[:space:]]*\(eyJ[A-Za-z0-9_-]*\.[A-Za-z0-9_-]*\)\..*$/claims \1/p' <"$file" || echo unreadable
    done
  fi
  set -f
}

read_execute_facts() {
  frame accounts
  awk -F: 'FILENAME ~ /passwd/ && /^[^#+-]/ { print "account", $1 }
    $1 == "passwd" && FILENAME !~ /passwd/ && $2 ~ /^([ \t]+(files|systemd))+[ \t]*$/ { print "complete" }' \
    /etc/passwd /etc/nsswitch.conf 2>/dev/null
  for account in $(lines_of "$plans" account | awk '/^[A-Za-z0-9_][^ ]*$/ && !seen[$0]++'); do
    (limited id -u "$account") >/dev/null 2>&1
    case $? in 0) echo "account $account" ;; 1) echo "missing $account" ;; esac
  done
  line_of "$startd_plan" EXECUTE
  [ ! -d "$found" ] || send disk '' df -Pk "$found"
}

read_interfaces() {
  if command -v ip >/dev/null 2>&1; then
    send interfaces ip ip -o addr
  elif command -v ifconfig >/dev/null 2>&1; then
    send interfaces ifconfig ifconfig -a
  fi
}
