# shellcheck shell=sh disable=SC2154,SC2034,SC2086
# Frames and time limits. The controller joins these files, after the parameters of collect/script.py.
# Nothing is written to disk, so that nothing can be left behind.

nl='
'
tab='	'

frame() { printf '\n%s %s %s\n' "$nonce" "$1" "${2-}"; }

# Call it in a subshell: it sets a trap. Status 124 means that time ran out.
limited() {
  if [ -n "$has_timeout" ]; then
    timeout -k 2 "$limit" "$@" &
    tool=$!
    trap 'kill "$tool" 2>/dev/null; exit 143' TERM
    wait "$tool"
    return
  fi
  "$@" &
  tool=$!
  (
    trap 'kill $! 2>/dev/null; exit' TERM
    sleep "$limit" &
    wait $! && kill -KILL "$tool"
  ) >/dev/null 2>&1 &
  guard=$!
  wait "$tool" 2>/dev/null
  ended=$?
  kill "$guard" 2>/dev/null
  [ "$ended" = 137 ] && return 124
  return "$ended"
}

# Prints a tool's output, then a frame with its status and error text.
call() {
  { errors=$(limited "$@" 2>&1 >&3 3>&-); } 3>&1
  status=$?
  frame status "$status"
  printf '%s' "$errors"
  return "$status"
}

# send KIND ARGUMENT COMMAND...
send() {
  frame "$1" "$2"
  shift 2
  call "$@"
}

# The same, keeping all that was sent in $answer.
ask() {
  frame "$1" "$2"
  shift 2
  answer=$(call "$@")
  status=$?
  printf '%s' "$answer"
  return "$status"
}

# Prints the rest of each line of $1 that starts with the word $2.
lines_of() {
  old_ifs=$IFS IFS=$nl
  for entry in $1; do
    case $entry in "$2 "*) printf '%s\n' "${entry#"$2 "}" ;; esac
  done
  IFS=$old_ifs
}

# Sets $found to the rest of the first such line, without starting a process.
line_of() {
  found=$nl$1
  case $found in
    *"$nl$2 "*) found=${found#*"$nl$2 "} && found=${found%%"$nl"*} ;;
    *) found= ;;
  esac
}

# When the controller goes away our input closes, and all that we started must end.
watch_input() {
  exec 4<&0
  (read -r _ <&4 || kill -TERM 0) >/dev/null 2>&1 &
  watcher=$!
  exec 4<&-
  trap 'kill "$watcher" 2>/dev/null' EXIT
  trap 'exit 143' TERM HUP PIPE
}
