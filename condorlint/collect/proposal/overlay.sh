# shellcheck shell=sh disable=SC2154,SC2034,SC2086
# Extends the probe: reads the configuration from a private folder that holds $overlay_files.

# No daemon runs with that configuration.
read_daemons() { :; }
guess_daemons() { :; }
listed_by_master() { :; }

files_name_no_program() { grep -rq '^include command' "$overlay"; [ $? = 1 ]; }

leave() {
  trap '' TERM HUP INT PIPE
  rm -rf "$overlay"
  [ -z "${watcher-}" ] || kill "$watcher" 2>/dev/null
}

# Lines alternate between a name and its bytes, as escapes after one letter.
write_files() (
  umask 077
  mkdir "$overlay" || exit
  IFS=$nl name=
  for entry in $overlay_files; do
    [ -n "$name" ] || { name=$entry && continue; }
    printf '%b' "${entry#x}" >"$overlay/$name" || exit
    name=
  done
)

prepare() {
  overlay=${TMPDIR:-/tmp}
  overlay=${overlay%/}/$overlay_name
  trap leave EXIT
  trap 'exit 143' TERM HUP INT PIPE
  if ! complaint=$(write_files 2>&1); then
    frame unwritable
    printf '%s' "$complaint"
    frame end
    exit
  fi
  frame overlay "$overlay"
  plans=$overlay_paths
  export CONDORLINT_OVERLAY="$overlay" CONDOR_CONFIG="$overlay/names"
  send trace '' "$ccv" -config
  export CONDOR_CONFIG="$overlay/main"
  export _CONDOR_CONDORLINT_LOCAL_CONFIG_DIR="$final_dir" _CONDOR_CONDORLINT_LOCAL_CONFIG_FILE="$final_file"
  send written '' "$ccv" -writeconfig:matches_default,source -
}
