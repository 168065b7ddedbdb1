# shellcheck shell=sh disable=SC2154,SC2034,SC2086,SC2016
# The end of each daemon's log. Only the newest lines of known symptoms leave the host.

# Each line of cl_log_patterns has the subsystems whose logs it is for, how many lines to keep, and a pattern.
symptoms_awk='
function send_kept(   i) {
  for (i = 1; i <= count; i++) if (i in kept) { print kept[i]; delete kept[i] }
  count = 0
}
BEGIN { rows = split(ENVIRON["cl_log_patterns"], row, "\n") }
$1 == nonce {
  send_kept(); print ""; print
  any = ""
  for (wanted = i = 0; ++i <= rows;) {
    split(row[i], cell, "\t")
    if ($4 !~ cell[1]) continue
    most[++wanted] = cell[2]; pattern[wanted] = cell[3]; seen[wanted] = 0
    any = any (wanted > 1 ? "|" : "") cell[3]
  }
  # The first line may be only the end of one.
  first = NR + 1
  next
}
# gawk compiles a pattern again whenever it changes, so one for all comes first.
NR > first && $0 ~ any {
  for (i = 1; i <= wanted; i++) if (match($0, pattern[i])) {
    $0 = substr($0, 1, RLENGTH)
    sub(/([Aa]rguments|[Ee]nvironment).*/, "...")
    kept[++count] = substr($0, 1, 2000)
    place[i, ++seen[i]] = count
    if (seen[i] > most[i]) delete kept[place[i, seen[i] - most[i]]]
    next
  }
}
END { send_kept() }'

# Sets $found to the newest of these files.
newest_of() {
  found=
  for file; do
    # shellcheck disable=SC3013
    if [ -f "$file" ] && { [ -z "$found" ] || [ "$file" -nt "$found" ]; }; then found=$file; fi
  done
}

# Each line of $logs has a view, its subsystem and its log. A log that is not there yet is empty.
read_logs() {
  [ -n "$cl_log_patterns" ] || return
  export cl_log_patterns
  printf '%s\n' "$logs" | while read -r view role path; do
    case $path in /*) ;; *) continue ;; esac
    set +f
    # Each slot or job has its own.
    if [ "$role" = STARTER ]; then newest_of "$path" "$path".* && path=${found:-$path}; fi
    if [ -f "$path" ] && [ -r "$path" ]; then
      frame log "$view $role"
      newest_of "$path".old "$path".[0-9]*T[0-9]*
      if [ -n "$found" ]; then
        # The log may have just been rotated.
        { tail -c "$log_limit" "$found"; tail -c "$log_limit" "$path"; } | tail -c "$log_limit"
      else
        tail -c "$log_limit" "$path"
      fi
    elif [ ! -e "$path" ] && [ -x "${path%/*}" ]; then
      frame log "$view $role"
    fi
  done 2>/dev/null | awk -v nonce="$nonce" "$symptoms_awk"
}
