# shellcheck shell=sh disable=SC2154,SC2034,SC2086
# Frames and time limits. The controller joins these files, after the parameters of collect/live/script.py.
# Nothing is written to disk, so that nothing can be left behind.

nl='
'
tab='	'

frame() { printf '\n%s %s %s\n' "$nonce" "$1" "${2-}"; }

# Call it in a subshell: it sets a trap. Status 124 means that time ran out.
# A call gets at most half of the time that is left, so that several that hang still leave some for the rest.
limited() {
  seconds=$(((ends_at - $(date +%s)) / 2))
  [ "$seconds" -le "$limit" ] || seconds=$limit
  if [ "$seconds" -lt 1 ]; then
    case $1 in */condor_*) return 124 ;; *) seconds=1 ;; esac
  fi
  guard=
  if [ -n "$has_timeout" ]; then
    timeout -k 2 "$seconds" "$@" &
    tool=$!
  else
    ${setsid:+"$setsid"} "$@" &
    tool=$!
    (
      trap 'kill $! 2>/dev/null; exit' TERM
      sleep "$seconds" &
      wait $! && kill -KILL "$tool"
    ) >/dev/null 2>&1 &
    guard=$!
  fi
  # Only now: a child that is forked under a trap can miss the signal that should end it.
  trap 'kill "$tool" 2>/dev/null; end_group; exit 143' TERM HUP
  wait "$tool" 2>/dev/null
  ended=$?
  end_group
  [ "$ended" = 137 ] && return 124
  return "$ended"
}

# The tool leads a process group, which holds whatever the configuration's programs left running.
end_group() { kill -KILL "-$tool" 2>/dev/null; [ -z "$guard" ] || kill "$guard" 2>/dev/null; }

# Prints a tool's output, then a frame with its status and error text.
call() {
  { { limited "$@" 2>&1 >&3 3>&-; printf '\n%s %s\n' "$nonce" "$?"; } | send_status; } 3>&1
}

# Keeps only the end of a long error text. It does not wait for the pipe to close, which a stray child may hold.
send_status() {
  earlier='' errors='' status=143
  while IFS= read -r line; do
    case $line in "$nonce "*) status=${line#* } && break ;; '') continue ;; esac
    [ "${#errors}" -lt "$error_limit" ] || earlier=$errors errors=''
    [ "${#line}" -lt 8192 ] || line=$(printf '%.8192s' "$line")
    errors=$errors$line$nl
  done
  frame status "$status"
  printf '%s' "$earlier$errors"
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
