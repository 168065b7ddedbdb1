# Running daemons. They are asked by name only, and only for knobs that they have already expanded:
# a daemon expands what it is asked for in its own process, and a bad macro would end or hang it.

$DaemonKnobs = @{}
foreach ($line in $P.daemon_knobs.Split([char]10)) {
    $words = Split-List $line
    $DaemonKnobs[$words[0]] = $words[1..($words.Count - 1)]
}

# A tool that authenticates would add its peer to HTCondor's known_hosts file.
function Protect-KnownHosts {
    $ToolEnv['_CONDOR_SEC_KNOWN_HOSTS'] = '/dev/null'
    if ($OnWindows) { $ToolEnv['_CONDOR_SEC_KNOWN_HOSTS'] = 'NUL' }
}

# The first question also finds a way in. An account without credentials may still read anonymously,
# and the files may by now describe other security than the daemon runs with.
function Get-Greeting($Daemon, [string]$Address) {
    foreach ($way in 'configured', 'anonymous', 'bare') {
        if ($way -eq 'anonymous') {
            foreach ($feature in 'AUTHENTICATION', 'ENCRYPTION', 'INTEGRITY') { $ToolEnv["_CONDOR_SEC_CLIENT_$feature"] = 'OPTIONAL' }
        }
        if ($way -eq 'bare') { $ToolEnv['CONDOR_CONFIG'] = 'ONLY_ENV' }
        $answer = Invoke-Tool $Ccv @('-address', $Address, '-verbose', 'REAL_UID', "$($Daemon.Role)_ATTRS")
        if ($answer.Text.StartsWith('REAL_UID = ') -or $answer.Status -eq 124) { break }
    }
    Send-Answer 'running' $Daemon.Name $answer
    return $answer.Text
}

# Each line of $P.schedd_queries has a query's name, its tool and the arguments, with tabs between.
function Send-ScheddQueries([string]$Name, [string]$AddressFile) {
    # The tools would look any name or address up in the collector.
    $ToolEnv['_CONDOR_SCHEDD_ADDRESS_FILE'] = $AddressFile
    $ToolEnv['_CONDOR_SCHEDD_HOST'] = ''
    # The first schedd's ad file would come before it, and for an administrator its super address file.
    $ToolEnv['_CONDOR_SCHEDD_SUPER_ADDRESS_FILE'] = $AddressFile
    $ToolEnv['_CONDOR_SCHEDD_DAEMON_AD_FILE'] = "$AddressFile.none"
    foreach ($line in $P.schedd_queries.Split([char]10) | Where-Object { $_ }) {
        $query, $tool, $arguments = $line.Split([char]9)
        # A schedd that is this slow gets no more work from us.
        if ((Send-Tool 'queue' "$Name $query" (Get-ToolPath $tool) $arguments).Status -eq 124) { return }
    }
}

# False when the daemon does not answer.
function Send-Daemon($Daemon, [string]$Address, [string]$AddressFile) {
    $name = $Daemon.Name
    $greeting = Get-Greeting $Daemon $Address
    if (-not $greeting.StartsWith('REAL_UID = ')) { return $false }
    $members = @()
    if ($greeting -match "(?m)^$($Daemon.Role)_ATTRS = (.*)") {
        $members = @(Split-List $Matches[1] | Where-Object { $_ -match '^[A-Za-z_][A-Za-z0-9_]*$' } | Select-Object -First 100)
    }
    $answer = Send-Tool 'running' $name $Ccv (@('-address', $Address, '-verbose') + $DaemonKnobs[$Daemon.Role] + $members)
    if ($answer.Status -eq 124) { return $false }
    $projection = @('-long', '-attributes', ((@($P.ad_attributes) + $members) -join ','))
    $status = Get-ToolPath 'condor_status'
    if ($Daemon.Role -eq 'STARTD') {
        $answer = Send-Tool 'ads' $name $status (@('-direct', $Address, '-constraint', 'DynamicSlot =!= true') + $projection)
        if ($answer.Status -eq 0) {
            $slot = Invoke-Tool $status @('-direct', $Address, '-long', '-constraint', 'SlotID == 1 && DynamicSlot =!= true')
            Send-Text 'attributes' $name ([regex]::Matches($slot.Text, '(?mi)^\w+(?= = )( = (true|"true"|"[0-9]+")(?=\r?$))?') | ForEach-Object { $_.Value })
        }
    } elseif ($Daemon.Role -eq 'SCHEDD') {
        $null = Send-Tool 'ads' $name $status (@('-schedd', '-direct', $Address) + $projection)
        if ($AddressFile) { Send-ScheddQueries $name $AddressFile }
    } elseif ($name -eq 'COLLECTOR') {
        $query = @('-pool', $Address, '-any', '-long', '-attributes', $P.ad_attributes, '-constraint', $P.pool_constraint)
        $null = Send-Tool 'pool_ads' $name $status $query
    }
    return $true
}

# With a configuration that does not load, only the installer's usual address files lead to the daemons.
function Find-UsualDaemons {
    $ToolEnv['CONDOR_CONFIG'] = 'ONLY_ENV'
    $release = [IO.Path]::GetDirectoryName($Bin.TrimEnd([char]92, [char]47))
    foreach ($role in 'MASTER', 'STARTD', 'COLLECTOR', 'CREDD', 'SCHEDD') {
        $folder = [IO.Path]::Combine($release, 'log')
        if ($role -eq 'SCHEDD') { $folder = [IO.Path]::Combine($release, 'spool') }
        $file = [IO.Path]::Combine($folder, ".$($role.ToLowerInvariant())_address")
        if (-not [IO.File]::Exists($file)) { continue }
        $Values[$role] = @{ "${role}_ADDRESS_FILE" = $file; LOG = $folder }
        Add-Daemon $role @{}
    }
}

function Read-AddressFile([string]$Path) {
    try { return ([Text.Encoding]::UTF8.GetString((Read-Bytes $Path 65536)) -split '\r*\n') + '' } catch { return @('', '') }
}

# The daemons that the running master lists.
function Get-ListedByMaster {
    $address = (Read-AddressFile $Values['MASTER']['MASTER_ADDRESS_FILE'])[0]
    if (-not $P.live -or -not $address.StartsWith('<')) { return }
    $ToolEnv = $ToolEnv.Clone()
    Protect-KnownHosts
    if (-not (Get-Greeting @{ Name = 'MASTER'; Role = 'MASTER' } $address).StartsWith('REAL_UID = ')) { return }
    $answer = Invoke-Tool $Ccv @('-address', $address, '-verbose', 'DAEMON_LIST', 'MASTER_HA_LIST')
    return [regex]::Matches($answer.Text, '(?m)^\w+_LIST = (.*)') | ForEach-Object { $_.Groups[1].Value }
}

function Send-Daemons {
    Protect-KnownHosts
    # The master knows the state and address of every daemon, also of those without an address file.
    $who = ''
    if ($Values['MASTER'] -and (Read-AddressFile $Values['MASTER']['MASTER_ADDRESS_FILE'])[0]) {
        $who = (Send-Tool 'who' '' (Get-ToolPath 'condor_who') @('-quick', '-log', $Values['MASTER']['LOG'])).Text
    }
    $failed = $false
    $usual = $ToolEnv
    foreach ($daemon in $Daemons | Where-Object { $DaemonKnobs.ContainsKey($_.Role) -and $Values.ContainsKey($_.Name) }) {
        $file = "$($Values[$daemon.Name]["$($daemon.Role)_ADDRESS_FILE"])"
        if ($file) { $null = $Paths.Add($file) }
        $lines = Read-AddressFile $file
        $address = $lines[0]
        $own = ''
        if ($address) { $own = $file }
        elseif ($who -match "(?m)^$($daemon.Name)_Addr = `"(.*)`"") { $address = $Matches[1] }
        Send-Text 'address' $daemon.Name @($file, $lines[1], $address)
        $ToolEnv = $usual.Clone()
        if ($address.StartsWith('<') -and -not (Send-Daemon $daemon $address $own)) { $failed = $true }
    }
    # An address file outlives a crash. Without any process, silence means "stopped" and not "unknown".
    if ($failed) {
        $names = @([Diagnostics.Process]::GetProcesses() | ForEach-Object { $_.ProcessName })
        Send-Text 'processes' '' (@($names -like 'condor_*') + "$($names.Count)")
    }
}
