# shellcheck shell=sh disable=SC2154,SC2034,SC2086,SC2016
# Running daemons. They are asked by name only, and only for knobs that they have already expanded:
# a daemon expands what it is asked for in its own process, and a bad macro would end or hang it.

# A tool that authenticates would add its peer to the known_hosts file in /etc/condor or ~/.condor.
spare_known_hosts() { export _CONDOR_SEC_KNOWN_HOSTS=/dev/null; }

# The first question also finds a way in. An account without credentials may still read anonymously,
# and the files may by now describe other security than the daemon runs with.
greet_daemon() {
  for way in configured anonymous bare; do
    case $way in
      anonymous)
        export _CONDOR_SEC_CLIENT_AUTHENTICATION=OPTIONAL _CONDOR_SEC_CLIENT_ENCRYPTION=OPTIONAL
        export _CONDOR_SEC_CLIENT_INTEGRITY=OPTIONAL
        ;;
      bare) export CONDOR_CONFIG=ONLY_ENV ;;
    esac
    answer=$(call "$ccv" -address "$address" -verbose REAL_UID "${role}_ATTRS")
    status=$?
    case $answer in "REAL_UID = "*) status=0 && break ;; esac
    [ "$status" = 124 ] && break
    status=1
  done
  frame running "$name"
  printf '%s' "$answer"
  return "$status"
}

# Each line of $schedd_queries has a query's name, its tool and the arguments, with tabs between.
query_schedd() {
  # The tools would look any name or address up in the collector, so they get an address file.
  # The first schedd's ad file would come before that, and for root its super address file.
  given=$address_file
  [ -r "$given" ] || given=/dev/fd/5
  export _CONDOR_SCHEDD_ADDRESS_FILE="$given" _CONDOR_SCHEDD_SUPER_ADDRESS_FILE="$given"
  export _CONDOR_SCHEDD_DAEMON_AD_FILE=/dev/null/none _CONDOR_SCHEDD_HOST=''
  IFS=$nl
  for query in $schedd_queries; do
    IFS=$tab
    set -- $query
    unset IFS
    frame queue "$name $1"
    program=$bin/$2
    shift 2
    if [ -r "$address_file" ]; then
      call "$program" "$@"
    else
      printf '%s\n' "$address" "$(limited "$ccv" -version 2>/dev/null)" | call "$program" "$@" 5<&0
    fi
    # A schedd that is this slow gets no more work from us.
    [ $? != 124 ] || return
  done
}

# query_daemon NAME SUBSYSTEM ADDRESS. A subshell, since it changes the environment.
query_daemon() (
  name=$1 role=$2 address=$3
  greet_daemon || exit 1
  members=$(printf '%s\n' "$answer" | awk -v list="${role}_ATTRS" '$1 == list && $2 == "=" {
    for (i = 2; i <= split($0, name, /[=, \t]+/) && i <= 100; i++) if (name[i] ~ /^[A-Za-z_][A-Za-z0-9_]*$/) print name[i]
  }')
  line_of "$daemon_knobs" "$role"
  send running "$name" "$ccv" -address "$address" -verbose $found $members
  [ $? = 124 ] && exit 1
  projection=$ad_attributes
  for member in $members; do projection=$projection,$member; done
  case $role in
    STARTD)
      send ads "$name" "$bin/condor_status" -direct "$address" -long -attributes "$projection" \
        -constraint 'DynamicSlot =!= true' || exit 0
      frame attributes "$name"
      (limited "$bin/condor_status" -direct "$address" -long -constraint 'SlotID == 1 && DynamicSlot =!= true' 2>/dev/null) |
        awk '$2 == "=" { print (NF == 3 && tolower($3) ~ /^(true|"true"|"[0-9]+")$/ ? $0 : $1) }'
      ;;
    SCHEDD)
      send ads "$name" "$bin/condor_status" -schedd -direct "$address" -long -attributes "$projection"
      query_schedd
      ;;
    COLLECTOR)
      [ "$name" != COLLECTOR ] ||
        send pool_ads "$name" "$bin/condor_status" -pool "$address" -any -long -attributes "$ad_attributes" -constraint "$pool_constraint"
      ;;
  esac
  exit 0
)

# The daemons that the running master lists. Call it in a subshell, with $plan set to the master's.
listed_by_master() {
  line_of "$plan" address_file
  [ -n "$live" ] && [ -f "$found" ] && read -r address <"$found" || return
  spare_known_hosts
  query_daemon MASTER MASTER "$address" | sed -n -e 's/^DAEMON_LIST = //p' -e 's/^MASTER_HA_LIST = //p' | tr '\n' ' '
} 2>/dev/null

# With a configuration that does not load, only the usual address files lead to the daemons.
guess_daemons() {
  [ -z "$root_config" ] || return
  export CONDOR_CONFIG=ONLY_ENV
  master_plan="LOG /var/log/condor"
  for guess in MASTER:/var/log/condor/.master STARTD:/var/log/condor/.startd COLLECTOR:/var/log/condor/.collector \
    SCHEDD:/var/spool/condor/.schedd SCHEDD:/var/lib/condor/spool/.schedd; do
    [ -r "${guess#*:}_address" ] || continue
    daemons="$daemons$nl${guess%%:*} ${guess%%:*}"
    address_files="$address_files$nl${guess%%:*} ${guess#*:}_address"
    frame daemon "${guess%%:*} ${guess%%:*}"
  done
}

read_daemons() {
  spare_known_hosts
  # The master knows the state and address of every daemon, also of those without an address file.
  line_of "$address_files" MASTER
  who=
  if [ -r "$found" ]; then
    line_of "$master_plan" LOG
    ask who '' "$bin/condor_who" -quick -log "$found" && who=$answer
  fi
  failed=
  IFS=$nl
  for daemon in $daemons; do
    unset IFS
    set -- $daemon
    line_of "$daemon_knobs" "$2"
    [ -n "$found" ] || continue
    case $nl$address_files in *"$nl$1 "*) ;; *) continue ;; esac
    line_of "$address_files" "$1"
    plans="$plans${nl}path $found"
    address_file=$found address='' version=
    [ -f "$found" ] && [ -r "$found" ] && { read -r address && read -r version; } <"$found"
    frame address "$1"
    printf '%s\n' "$found" "$version"
    line_of "$who" "$1_Addr ="
    found=${found#\"}
    address=${address:-${found%\"}}
    printf '%s' "$address"
    case $address in '<'*) query_daemon "$1" "$2" "$address" || failed=1 ;; esac
  done
  unset IFS
  # An address file outlives a crash. Without any process, silence means "stopped" and not "unknown".
  if [ -n "$failed" ]; then
    frame processes
    { ps -A -o comm= || (set +f && cat /proc/[0-9]*/comm); } 2>/dev/null | awk '/condor_/ { print } END { print NR }'
    [ -e /proc/self ] && [ ! -e /proc/1 ] && echo hidden
  fi
}
