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

# From the plans: each path once, and the folders above those that a knob names.
paths_awk='
/^(path|named|program|certificate|folder) ./ && !seen[$0]++ {
  print
  above = substr($0, length($1) + 2)
  if ($1 != "path" && above ~ /^\//)
    while (sub(/\/[^\/]*$/, "", above)) if (!seen["path " above]++) print "path", (above == "" ? "/" : above)
}'

list_path() {
  access_of "$1"
  printf '%s %s\n' "$access" "$1"
}

# Of a program's text only the start of a `#!` line is sent, or that it has none. No process is started for it.
list_interpreter() {
  first=
  IFS= read -r first <"$1"
  case $first in
    '#!'*) ;;
    "$byte_order_mark"*) first= ;;
    *[![:print:][:space:]]*) return ;;
    *) first= ;;
  esac
  ending=
  case $first in *"$carriage_return") ending=$carriage_return first=${first%?} ;; esac
  IFS=" $tab"
  set -- "$1" ${first#??}
  printf 'i %s\n# %s\n' "$1" "${first:+#!}${2-}${3:+ $3}$ending"
  case ${2-}/${3-} in
    */env/[!-]*) for place in $usual_programs; do list_path "$place/$3"; done ;;
    /*) list_path "$2" ;;
  esac
  IFS=$nl
}

# Only the first five certificates, each ended by a comma. The file may hold the private key too.
list_certificate() {
  printf 'c %s\n' "$1"
  inside= certificates=0
  while [ $certificates -lt 5 ] && { IFS=$carriage_return read -r line _ || [ -n "$line" ]; }; do
    case $line in
      '-----BEGIN CERTIFICATE-----') inside=1 ;;
      -----*)
        [ -z "$inside" ] || { echo '= ,'; certificates=$((certificates + 1)); }
        inside=
        ;;
      *) [ -z "$inside" ] || printf '= %s\n' "$line" ;;
    esac
  done <"$1"
}

list_access() {
  byte_order_mark=$(printf '\357\273\277\r')
  carriage_return=${byte_order_mark#???} byte_order_mark=${byte_order_mark%?}
  IFS=$nl
  for entry in $(printf '%s\n' "$plans" | awk "$paths_awk"); do
    path=${entry#* }
    list_path "$path"
    if [ "$access" = r ] && [ -f "$path" ]; then
      case $entry in program*) list_interpreter "$path" ;; certificate*) list_certificate "$path" ;; esac
      continue
    fi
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

keyed_digest() { { printf '%s' "$digest_key" && cat; } | { sha256sum || shasum -a 256; } 2>/dev/null; }

list_tokens() {
  while read -r token || [ -n "$token" ]; do
    token=${token%%[!A-Za-z0-9_.-]*}
    case $token in eyJ*.*.*) ;; *) continue ;; esac
    signature=${token#*.*.}
    printf 'claims %s ' "${token%".$signature"}"
    # Where printf is a program, the signature would stand on its command line.
    [ "$printf" = printf ] && [ $((digests += 1)) -le 50 ] && printf '%s' "$signature" | keyed_digest
    echo
  done <"$1"
}

# A key or a token's signature leaves the host only as a digest that is keyed for this run.
read_credentials() {
  set --
  for knob in SEC_PASSWORD_FILE SEC_TOKEN_POOL_SIGNING_KEY_FILE; do
    line_of "$master_plan" "$knob"
    [ "$found" = "${1-}" ] || set -- "$@" "$found"
  done
  line_of "$master_plan" SEC_PASSWORD_DIRECTORY
  keys=$found
  line_of "$master_plan" tokens
  set +f
  [ -z "$keys" ] || for key in "$keys"/*; do [ "$key" = "${1-}" ] || set -- "$@" "$key"; done
  for key; do
    [ -f "$key" ] && [ -r "$key" ] || continue
    frame key "$key"
    keyed_digest <"$key"
  done
  if [ -n "$found" ] && access_of "$found" && [ "$access" = r ] || [ "$access" = m ]; then
    frame tokens
    printf=$(command -v printf) digests=0
    for file in "$found"/*; do
      [ -f "$file" ] || continue
      printf 'file %s\n' "$file"
      if [ -r "$file" ]; then list_tokens "$file"; else echo unreadable; fi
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
