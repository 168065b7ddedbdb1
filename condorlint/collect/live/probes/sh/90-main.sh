# shellcheck shell=sh disable=SC2154,SC2034,SC2086

describe_system() {
  printf '%s\n' "$(frame system && date '+clock %s%nutc_offset %z')"
  kernel=$(uname -s) zone=
  # A zone file ends in its POSIX rule, which has dates only where the clocks change.
  [ ! -r /etc/localtime ] || zone=$(tail -n 1 /etc/localtime | tr -cd ' -~')
  printf 'os %s\nuser %s\nuid %s\nzone %s\n' "$kernel" "$(id -un 2>/dev/null)" "$(id -u)" "$zone"
  [ ! -r /proc/meminfo ] || awk '/^(Mem|Swap)Total:/ { kb += $2 } END { printf "virtual_memory_mb %d\n", kb / 1024 }' /proc/meminfo
  # These variables would override the files for our tools, and not for the daemons.
  for variable in $(env | sed -n 's/^\(_[Cc][Oo][Nn][Dd][Oo][Rr]_[A-Za-z0-9_]*\)=.*$/\1/p'); do
    unset "$variable"
  done
  unset OMP_NUM_THREADS
}

find_tools() {
  if [ -n "$condor_bin" ]; then
    set -- "${condor_bin%/condor_config_val}"
  else
    IFS=:
    set -- $PATH /usr/local/condor/bin /opt/condor/bin
    unset IFS
  fi
  for bin; do
    ccv=$bin/condor_config_val
    case $ccv in /*) ;; *) bin=$PWD/$bin ccv=$PWD/$ccv ;; esac
    [ -f "$ccv" ] && [ -x "$ccv" ] && return 0
  done
  frame missing "$condor_bin"
  return 1
}

# A script that extends the probe replaces this.
prepare() { :; }

read_host() {
  if ! read_config; then
    [ -z "$live" ] || guess_daemons
  fi
  if [ -n "$live" ]; then
    read_daemons
    read_logs
    read_credentials
    case $roles in *STARTD*) read_execute_facts ;; esac
    read_interfaces
  fi
  read_maps
  read_files
  frame end
}

# The controller wakes for each write, and that is most of its work. A usual reply fits one block.
in_large_blocks() {
  if command -v dd >/dev/null; then dd ibs=32768 obs=1048576 2>/dev/null; else cat; fi
}

main() {
  set -f
  unset IFS CDPATH
  export LC_ALL=C PATH="$PATH:/usr/bin:/bin:/usr/local/bin:/usr/sbin:/sbin"
  export cl_subsystems cl_named cl_always
  # shellcheck disable=SC3045
  { ulimit -c 0; [ "$(ulimit -d)" -le "$memory_limit" ] || ulimit -d "$memory_limit"; } 2>/dev/null
  ends_at=$(($(date +%s) + total_limit))
  # BusyBox's timeout would spare the tool's children. It does not know this option.
  has_timeout=$(timeout --kill-after=1 9 echo yes 2>/dev/null)
  setsid=$(command -v setsid)
  unsafe='' expansion_hangs='' plans='' sent_texts='' cl_programs='' daemons='' roles='' address_files=''
  master_plan='' startd_plan='' tool_dump='' cl_listed='' logs=''
  [ -z "$watch_stdin" ] || watch_input
  describe_system
  find_tools || { frame end; return; }
  [ -z "$root_config" ] || export CONDOR_CONFIG="$root_config"
  cd "${work_folder:-/}" 2>/dev/null || cd / || return
  send version '' "$ccv" -version | in_large_blocks
  prepare
  read_host | in_large_blocks
}
