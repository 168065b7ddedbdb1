# shellcheck shell=sh disable=SC2154,SC2034,SC2016
# Whether a tool may pose as the master. A program that is told "MASTER" may act on it: condor_urlfetch
# then replaces the cache that all other daemons read. A file that only the master reads may name such a program.

# From the list of sources and a plain dump. Succeeds if the master reads the same sources as a tool.
# Exits with 2 and prints the plain files that only one of them may read, if that is all and their names are certain.
# Else it prints the knobs that may differ. Any word of a condition, or of a value with a macro, counts as a use.
master_awk='
function uses(user, text,   words, n) {
  for (n = split(text, words, /[^A-Z0-9_]+/); n > 0; n--)
    if (!((words[n], user) in known)) { known[words[n], user]; users[words[n]] = users[words[n]] " " user }
}
function statement(written, own_prefix,   line, name) {
  sub(/^[ \t]+/, "", written); line = toupper(written)
  if (block != "") {
    if (index(line, block) == 1) block = ""; else if (line ~ /\$/) uses(block_name, line)
  } else if (line ~ /^IF[ \t]/) { depth++; guard[depth] = guard[depth - 1] " " line }
  else if (line ~ /^ELIF[ \t]/) guard[depth] = guard[depth] " " line
  else if (line ~ /^ENDIF([ \t]|$)/) { if (depth) depth-- }
  else if (line ~ /^@?INCLUDE([ \t][^=]*)?:/) {
    name = "include"
    if (match(line, /^@?INCLUDE([ \t]+IFEXISTS?)?[ \t]*:[ \t]*/) && line !~ /\|$/)
      target[name = "file:" ++files] = substr(written, RLENGTH + 1)
    if (guard[0] != "") uses("include", guard[0])
    uses(name, guard[depth] " " (line ~ /\$/ ? line : ""))
  } else if (match(line, /^[^#=: \t]+[ \t]*[@+]?[=:][ \t]*/)) {
    name = substr(line, 1, RLENGTH); line = substr(line, RLENGTH + 1); written = substr(written, RLENGTH + 1)
    if (name ~ /@=/) { block = "@" line; gsub(/[ \t]/, "", block) }
    if (name ~ own_prefix) line = "$(SUBSYSTEM)"
    sub(/[ \t@+=:]+$/, "", name); sub(/^.*\./, "", name)
    if (in_dump) value[name] = written; else assigned[name]++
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
# The full path that a subsystem gets, or nothing if a macro in it has had several values.
function path_for(subsystem, text,   rounds, name) {
  while (rounds++ < 20 && match(text, /\$\([A-Za-z0-9_]+\)/)) {
    name = toupper(substr(text, RSTART + 2, RLENGTH - 3))
    if (name != "SUBSYSTEM" && (name in seen || assigned[name] > 1 || !(name in value))) return ""
    text = substr(text, 1, RSTART - 1) (name == "SUBSYSTEM" ? subsystem : value[name]) substr(text, RSTART + RLENGTH)
  }
  return text ~ /^\/[^$|]*$/ ? text : ""
}
# A program may print the line that runs another, and then only its command line shows the subsystem.
!in_dump && /^\t.*\|$/ { if (/[^A-Za-z0-9]TOOL[^A-Za-z0-9]/) uses("include", "SUBSYSTEM"); next }
!in_dump && /^\t/ { read(substr($0, 2)); next }
# All that such a file says depends on the subsystem.
!in_dump && /^\// { guard[0] = "SUBSYSTEM"; read($0); guard[0] = ""; next }
# A dump shows $(SUBSYSTEM).KNOB, which is the same for all, as TOOL.KNOB.
{ in_dump = 1; statement($0, "^MASTER[.]") }
END {
  count = split("SUBSYSTEM LOCALNAME ISMASTER ISTOOL", differs, " ")
  for (i = 1; i <= count; i++) {
    if (differs[i] ~ /^(include|(LOCAL|USER)_CONFIG_(FILE|DIR).*)$/) other_sources = 1
    for (n = split(users[differs[i]], list, " "); n > 0; n--) if (!seen[list[n]]++) differs[++count] = list[n]
  }
  for (name in target) if (name in seen && !harmless) {
    if (path_for("MASTER", target[name]) == "") other_sources = 1
    own = own path_for("MASTER", target[name]) "\n" path_for("TOOL", target[name]) "\n"
  }
  if (other_sources) { for (name in seen) print name; exit 1 }
  if (own != "") { printf "%s", own; exit 2 }
}'

# Only a plan knows every file that can be included.
files_name_no_program() { false; }

# decide_on_master SOURCES DUMP: sets $may_pose.
decide_on_master() {
  may_pose=1 own_files='' harmless=0
  if files_name_no_program; then harmless=1; fi
  # The second round reads the files that the first one named.
  for round in 1 2; do
    differing=$({ readable_sources "$1$nl$own_files" && printf '%s\n' "$2"; } | awk -v harmless="$harmless" "$master_awk")
    case $? in 0) return ;; 2) [ "$differing" != "$own_files" ] || return 0 ;; *) break ;; esac
    own_files=$differing differing=file:
  done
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
