# shellcheck shell=sh disable=SC2154,SC2034,SC2086,SC2016
# The configuration on disk, as each kind of process sees it.

# From a plain dump: the knobs that are in a macro cycle or lead into one. Expanding them would never end.
cyclic_awk='
/^[^ #@]/ { whole = name = toupper($1); sub(/^.*\./, "", name); spelt[name] = spelt[name] " " $1 }
/^#/ || !/\$/ { next }
{
  rest = toupper($0)
  gsub(/\$\$\(|\$ENV\(|\$RANDOM_[A-Z]*\(/, " ", rest)
  while (match(rest, /\$[A-Z]*\([A-Z0-9_.]+/)) {
    used = substr(rest, RSTART, RLENGTH); rest = substr(rest, RSTART + RLENGTH)
    if (used ~ /^\$CHOICE/ && rest ~ /^ *, *[A-Z0-9_.]+ *\)/) sub(/^ *, */, "$CHOICE(", rest)
    # A plain reference to itself means the earlier value. In these functions it does not.
    itself = used ~ /^\$(SUBSTR|CHOICE|INT|REAL|STRING|EVAL)\(/ && substr(used, index(used, "(") + 1) == whole
    sub(/^.*[(.]/, "", used)
    if (used != name || itself) { open[name]++; users[used] = users[used] " " name }
  }
}
END {
  for (used in users) if (!(used in open)) done[++count] = used
  for (i = 1; i <= count; i++)
    for (n = split(users[done[i]], list, " "); n > 0; n--) if (--open[list[n]] == 0) done[++count] = list[n]
  for (name in open) if (open[name] > 0)
    for (n = split(spelt[name], list, " "); n > 0; n--) printf "|%s", list[n]
}'

# Since 24.0 a dump trims each line of a multi-line expansion. That matters where a macro starts or ends one.
trimmed_awk='
/^[^ #@]/ { name = $1 }
/^   (\$|.*\$\([^)]*\)$)/ && name ~ /^[A-Za-z0-9_.]+$/ && !seen[name]++ && ++count <= 10 { print name }'

# From a verbose dump: one line for each thing to look at next.
plan_awk='
function named(look, form, text,   list, n, i) {
  if (form == "whole") { sub(/[ \t]+$/, "", text); print look, text; return }
  if (form == "list") n = split(text, list, /[, \t]+/)
  else { gsub(/"/, " ", text); n = split(text, list, " ") > 0 }
  for (i = 1; i <= n; i++) if (list[i] != "") print look, list[i]
}
function daemon(name,   role, local, program) {
  if (name !~ /^[A-Z0-9_]+$/ || listed[name]++) return
  print "program", value[name]
  role = program = toupper(value[name])
  sub(/^.*[\/\\]CONDOR_/, "", role); sub(/\.EXE$/, "", role)
  if (name ~ subsystems) role = name
  else if (role ~ subsystems && role != program) local = name
  else role = "-"
  if (match(value[name "_ARGS"], /-local-name[ \t]+[A-Za-z0-9_]+/)) {
    local = toupper(substr(value[name "_ARGS"], RSTART, RLENGTH)); sub(/^.*[ \t]/, "", local)
  }
  print "daemon", name, role, local
}
BEGIN { subsystems = ENVIRON["cl_subsystems"]; own = ENVIRON["cl_local"] "."; kind = ENVIRON["cl_role"] "." }
trailer { if ($0 == "") exit; if ($0 !~ /^</) sources[++read] = $0; next }
/^Sources -----$/ { trailer = 1 }
/^[^ #]/ { name = toupper($1) }
/^ # at: / { is_set = $3 != "<Default>" }
/^ # expanded: / {
  rank = index(name, own) == 1 ? 3 : index(name, kind) == 1 ? 2 : 1
  if (rank > 1) sub(/^[^.]*\./, "", name)
  if (rank >= best[name]) { best[name] = rank; value[name] = substr($0, 14); configured[name] = is_set }
}
END {
  if (kind == "MASTER.")
    for (i = 1; i <= split("MASTER " toupper(value["DAEMON_LIST"] " " value["MASTER_HA_LIST"] " " ENVIRON["cl_listed"]), names, /[, \t]+/); i++)
      daemon(names[i])
  name = ENVIRON["cl_role"] "_ADDRESS_FILE"
  if (own == "." || best[name] == 3) print "address_file", value[name]
  print "log", value[ENVIRON["cl_role"] "_LOG"]
  for (name in value)
    if (value[name] != "" && (configured[name] || name ~ ENVIRON["cl_always"])) chosen[name]
  for (n = split(ENVIRON["cl_named"], names, "\n"); n > 0; n--) {
    split(names[n], how, " ")
    for (name in chosen) if (name ~ how[3]) named(how[1], how[2], value[name])
  }
  for (name in chosen) if (name ~ /^(SLOT[0-9_]+|NOBODY_SLOT)_USER$/) print "account", value[name]
  print "tokens", value[value["SEC_TOKEN_DIRECTORY"] == "" ? "SEC_TOKEN_SYSTEM_DIRECTORY" : "SEC_TOKEN_DIRECTORY"]
  for (n = split("LOG EXECUTE SEC_PASSWORD_DIRECTORY SEC_PASSWORD_FILE SEC_TOKEN_POOL_SIGNING_KEY_FILE", names, " "); n > 0; n--)
    print names[n], value[names[n]]
  for (n = split(ENVIRON["cl_programs"], names, "\n"); n > 0; n--) {
    text = names[n]; whole = ""
    while (match(text, /\$\([A-Za-z0-9_]+\)/)) {
      whole = whole substr(text, 1, RSTART - 1) value[toupper(substr(text, RSTART + 2, RLENGTH - 3))]
      text = substr(text, RSTART + RLENGTH)
    }
    if (split(whole text, command, /[ \t|]+/)) print "path", command[1]
  }
  # Last, since line_of takes long to pass over many lines.
  for (n = 1; n <= read; n++) print "source", sources[n]
}'

# From the tool's verbose dump followed by a view's: the view's without the records that are equal, then a
# frame with the names that it lacks. Fails on multi-line values, whose records only the controller can tell apart.
difference_awk='
function end_record() {
  if (lines == 1 || lines == 2) odd = 1
  if (lines && !second) first[name] = record
  else if (lines) { has[name]; if (first[name] != record) changed = changed record }
  lines = 0
}
trailer && !second && /^# Configuration from machine/ { second = 1; trailer = 0 }
/^Macros = [0-9]+$/ { end_record(); trailer = 1 }
trailer { if (second) ending = ending "\n" $0; next }
/^[^ #]/ { end_record(); name = $1; record = "" }
!lines && /^(#|$)/ { next }
{
  if (++lines > 1 && index($0, lines == 2 ? " # at: " : lines == 3 ? " # expanded: " : " # default: ") != 1) odd = 1
  record = record "\n" $0
}
END {
  if (odd || !second || !trailer) exit 1
  printf "#%s%s\n%s lacks %s\n", changed, ending, nonce, view
  for (name in first) if (!(name in has)) print name
}'

# From a list of sources: the command of each include with a cache, which HTCondor does not list.
cached_awk='
!/\|$/ {
  path = $0
  while ((getline <path) > 0)
    if (match(toupper($0), /^[ \t]*INCLUDE[ \t].*INTO[ \t][^:]*:[ \t]*/)) print substr($0, RLENGTH + 1)
  close(path)
}'

# Sets $plan from a verbose dump, for $cl_role and $cl_local.
make_plan() {
  export cl_role cl_local cl_listed
  plan=$(printf '%s\n' "$1" | awk "$plan_awk")
  plans=$plans$nl$plan
}

# The tool's view stands in for the master's, and the running master adds the daemons that only it knows.
plan_without_posing() {
  [ -n "$tool_dump" ] || return
  make_plan "$tool_dump"
  cl_listed=$(listed_by_master)
  [ -z "$cl_listed" ] || make_plan "$tool_dump"
}

# dump_view NAME SUBSYSTEM [LOCAL_NAME]: sends the view and sets $plan.
dump_view() {
  view=$1 cl_role=$2 cl_local=${3-}
  set -- -subsystem "$2" ${3:+-local-name "$3"}
  plan='' tries=0 searched=
  if [ "$cl_role" = MASTER ] && [ -z "$may_pose" ]; then
    plan_without_posing
    return
  fi
  while [ -z "$expansion_hangs" ]; do
    answer=$(call "$ccv" "$@" -dump -verbose -stats:keep_defaults ${unsafe:+"^(?!(${unsafe#|})\$)"})
    status=$?
    [ "$status" = 124 ] && [ "$view" = TOOL ] && expansion_hangs=1
    if [ "$status" -ge 124 ] && [ "$view" != TOOL ] && [ -z "$searched" ]; then
      # A cycle may be in a branch that only this kind of process takes.
      searched=1
      cyclic=$(call "$ccv" "$@" -dump | awk "$cyclic_awk")
      case $unsafe in *"$cyclic"*) ;; *) unsafe=$unsafe$cyclic && continue ;; esac
    fi
    [ "$status" = 4 ] && [ $((tries += 1)) -le 25 ] || break
    # The dump stops at the knob that cannot be expanded. Leave that one out and go again.
    knob=$(printf '%s\n' "$answer" | awk -v end="$nonce" '$1 == end { exit } /^[^ #@]/ { name = $1 } END { print name }')
    case $knob in '' | *[!A-Za-z0-9_.]*) break ;; esac
    frame abort "$knob"
    printf '%s' "${answer##*"$nonce status 4$nl"}"
    unsafe="$unsafe|$knob"
  done
  if [ -z "$expansion_hangs" ] || [ "$view" = TOOL ]; then
    frame dump "$view"
    # Views are nearly equal, so most of the reply would be repetition.
    [ "$view" != TOOL ] && [ "$status" = 0 ] && [ -n "$tool_dump" ] &&
      printf '%s\n' "$tool_dump" "$answer" | awk -v nonce="$nonce" -v view="$view" "$difference_awk" ||
      printf '%s' "$answer"
    [ "$view$status" != TOOL0 ] || tool_dump=$answer
  else
    status=124
  fi
  [ "$status" != 0 ] || make_plan "$answer"
  if [ "$status" != 0 ] || [ -n "$unsafe" ]; then
    [ "$view" = TOOL ] || send raw "$view" "$ccv" "$@" -dump
    send origins "$view" "$ccv" "$@" -writeconfig:matches_default,source -
  fi
}

# Sends each of the sources that is not sent yet. Lists grow once a call, since the shell copies them each time.
send_texts() {
  fresh=$(printf '%s\n' "$sent_texts" "$nonce" "$1" | awk -v mark="$nonce" '
    $0 == mark { is_new = 1; next } { sub(/^\t/, "") } $0 != "" && !seen[$0]++ && is_new')
  [ -n "$fresh" ] || return
  sent_texts=$sent_texts$nl$fresh
  plans=$plans$nl$(printf '%s\n' "$fresh" | awk '!/\|$/ { print "path", $0; sub(/\/[^\/]*$/, ""); print "path", $0 }')
  cl_programs=$cl_programs$nl$(printf '%s\n' "$fresh" | awk '/\|$/'; readable_sources "$fresh" | awk "$cached_awk")
  IFS=$nl
  for name in $fresh; do
    [ -f "$name" ] && [ -r "$name" ] || continue
    frame text "$name"
    head -c "$text_limit" <"$name"
  done
  unset IFS
}

# HTCondor lists no sources when it cannot load them. Take those that it blames, and the usual ones.
send_texts_after_error() {
  send_texts "${CONDOR_CONFIG:-/etc/condor/condor_config}"
  send_texts "$(printf '%s\n' "$1" | sed -n -e 's/^.*Error "\(.*\)", Line.*$/\1/p' -e "s/^.*scanning for '.*' in //p" \
    -e 's/^.* read[ing]* [a-z ]*config source //p')"
  [ -n "$root_config" ] || send_texts "$(ls -d /etc/condor/condor_config.local 2>/dev/null
    set +f
    ls -d /etc/condor/config.d/* 2>/dev/null | grep -Ev '(~|\.(pl|py|sh|rpmsave|rpmnew|dpkg-old|dpkg-dist|cfsaved))$')"
}

# Sets $daemons to lines of "NAME SUBSYSTEM LOCAL_NAME", or fails when the configuration does not load.
read_config() {
  if ! ask config '' "$ccv" -config; then
    send_texts_after_error "$answer"
    return 1
  fi
  sources=${answer%%"$nl$nonce status"*}
  send_texts "$sources"
  export cl_programs
  ask raw TOOL "$ccv" -dump || return 1
  decide_on_master "$sources" "$answer"
  unsafe=$(printf '%s\n' "$answer" | awk "$cyclic_awk")
  case $answer in *"$nl   "*) trimmed=$(printf '%s\n' "$answer" | awk "$trimmed_awk") ;; *) trimmed= ;; esac
  dump_view TOOL TOOL
  [ -n "$unsafe$expansion_hangs" ] || for knob in $trimmed; do send value "$knob" "$ccv" "$knob"; done
  dump_view MASTER MASTER
  master_plan=$plan
  daemons=$(lines_of "$plan" daemon)
  views=0 roles=
  IFS=$nl
  for daemon in $daemons; do
    unset IFS
    set -- $daemon
    frame daemon "$daemon"
    roles="$roles $2"
    if [ "$1" = MASTER ]; then
      plan=$master_plan
    elif [ "$2" != - ] && [ $((views += 1)) -le "$view_limit" ]; then
      dump_view "$@"
      [ "$2" = STARTD ] && startd_plan=$plan
    else
      continue
    fi
    line_of "$plan" address_file
    address_files="$address_files$nl$1 $found"
    line_of "$plan" log
    logs="$logs$nl$1 $2 $found"
  done
  unset IFS
  case $roles in *STARTD*)
    dump_view STARTER STARTER
    line_of "$plan" log
    logs="$logs${nl}STARTER STARTER $found"
    ;;
  esac
  case $roles in *SCHEDD*)
    dump_view SUBMIT SUBMIT && dump_view SHADOW SHADOW
    line_of "$plan" log
    logs="$logs${nl}SHADOW SHADOW $found"
    ;;
  esac
  send_texts "$(lines_of "$plans" source)"
  return 0
}
