# shellcheck shell=sh disable=SC2154,SC2034,SC2016
# Whether a tool may pose as the master. A program that is told "MASTER" may act on it: condor_urlfetch
# then replaces the cache that all other daemons read. A file that only the master reads may name such a program.

# From the list of sources and a plain dump. Succeeds if the master reads the same sources as a tool.
# Else it prints the knobs that may differ. Any word of a condition, or of a value with a macro, counts as a use.
master_awk='
function uses(user, text,   words, n) {
  for (n = split(text, words, /[^A-Z0-9_]+/); n > 0; n--)
    if (!((words[n], user) in known)) { known[words[n], user]; users[words[n]] = users[words[n]] " " user }
}
function statement(line, own_prefix,   name) {
  line = toupper(line); sub(/^[ \t]+/, "", line)
  if (block != "") {
    if (index(line, block) == 1) block = ""; else if (line ~ /\$/) uses(block_name, line)
  } else if (line ~ /^IF[ \t]/) { depth++; guard[depth] = guard[depth - 1] " " line }
  else if (line ~ /^ELIF[ \t]/) guard[depth] = guard[depth] " " line
  else if (line ~ /^ENDIF([ \t]|$)/) { if (depth) depth-- }
  else if (line ~ /^@?INCLUDE([ \t][^=]*)?:/) uses("include", guard[depth] " " (line ~ /\$/ ? line : ""))
  else if (match(line, /^[^#=: \t]+[ \t]*[@+]?[=:]/)) {
    name = substr(line, 1, RLENGTH); line = substr(line, RLENGTH + 1)
    if (name ~ /@=$/) { block = "@" line; gsub(/[ \t]/, "", block) }
    if (name ~ own_prefix) line = "$(SUBSYSTEM)"
    sub(/[ \t@+=:]+$/, "", name); sub(/^.*\./, "", name)
    uses(block_name = name, guard[depth] " " (line ~ /\$/ ? line : ""))
  }
}
function read(path,   line, whole) {
  while ((getline line <path) > 0) {
    sub(/[ \t\r]+$/, "", line)
    if (line ~ /^[ \t]*#/) continue
    whole = whole line
    if (!sub(/\\$/, "", whole)) { statement(whole, "^(MASTER|TOOL)[.]"); whole = "" }
  }
  statement(whole, "^(MASTER|TOOL)[.]"); close(path); depth = 0; block = ""
}
# A program may print the line that runs another, and then only its command line shows the subsystem.
/^\t.*\|$/ { if (/[^A-Za-z0-9]TOOL[^A-Za-z0-9]/) uses("include", "SUBSYSTEM"); next }
/^\t/ { read(substr($0, 2)); next }
# A dump shows $(SUBSYSTEM).KNOB, which is the same for all, as TOOL.KNOB.
{ statement($0, "^MASTER[.]") }
END {
  count = split("SUBSYSTEM LOCALNAME ISMASTER ISTOOL", differs, " ")
  for (i = 1; i <= count; i++) {
    if (differs[i] ~ /^(include|(LOCAL|USER)_CONFIG_(FILE|DIR).*)$/) other_sources = 1
    for (n = split(users[differs[i]], list, " "); n > 0; n--) if (!seen[list[n]]++) differs[++count] = list[n]
  }
  if (other_sources) { for (name in seen) print name; exit 1 }
}'

# decide_on_master SOURCES DUMP: sets $may_pose.
decide_on_master() {
  may_pose=1
  differing=$({ readable_sources "$1" && printf '%s\n' "$2"; } | awk "$master_awk") && return
  may_pose=
  frame unposed
  printf '%s' "$differing"
}

# A pipe or a device would never end.
readable_sources() {
  IFS=$nl
  for name in $1; do
    case $name in *'|') ;; *) [ -f "${name#"$tab"}" ] || continue ;; esac
    printf '%s\n' "$name"
  done
  unset IFS
}
