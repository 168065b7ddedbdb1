
$Epoch = New-Object DateTime(1970, 1, 1, 0, 0, 0, [DateTimeKind]::Utc)

function Get-MachineVariables { return [Environment]::GetEnvironmentVariables('Machine') }

function Send-System {
    $zone = [TimeZoneInfo]::Local
    $now = [DateTime]::UtcNow
    $offset = $zone.GetUtcOffset($now)
    $sign = '+'
    if ($offset.Ticks -lt 0) { $sign = '-' }
    # In the form of a POSIX rule, which has dates only where the clocks change.
    $rule = 'fixed'
    foreach ($months in 3, 6, 9) { if ($zone.GetUtcOffset($now.AddMonths($months)) -ne $offset) { $rule = 'changing,' } }
    $system = 'Linux'
    if ($OnWindows) { $system = 'Windows' }
    $lines = @(
        "clock $([long][Math]::Floor(($now - $Epoch).TotalSeconds))", "utc_offset $sign$($offset.ToString('hhmm'))",
        "zone $rule", "os $system", "user $([Environment]::UserName)"
    )
    if (-not $OnWindows) { $lines += "uid $(& id -u)" }
    # The login's own variables would override the files for our tools only. The service has the machine's.
    $setting = '^(_condor_|OMP_NUM_THREADS$)'
    $machine = Get-MachineVariables
    foreach ($name in @([Environment]::GetEnvironmentVariables().Keys) -match $setting) { Remove-Item -LiteralPath "Env:$name" }
    foreach ($name in @($machine.Keys) -match $setting) { [Environment]::SetEnvironmentVariable($name, $machine[$name]) }
    Send-Text 'system' '' $lines
}

function Get-InstallerValue([string]$Name) {
    try { return "$((Get-ItemProperty -LiteralPath 'HKLM:\SOFTWARE\Condor').$Name)" } catch { return '' }
}

function Get-ToolPath([string]$Name, [string]$Folder = $script:Bin) {
    $path = [IO.Path]::Combine($Folder, $Name)
    if ([IO.File]::Exists("$path.exe")) { return "$path.exe" }
    return $path
}

function Find-Bin {
    $places = @($P.condor_bin -replace '[\\/]condor_config_val(\.exe)?$', '')
    if (-not $P.condor_bin) {
        # A service that was running before HTCondor was installed does not see it on the PATH.
        $places = @("$env:PATH".Split([IO.Path]::PathSeparator)) + 'C:\condor\bin'
        $release = Get-InstallerValue 'RELEASE_DIR'
        if ($release) { $places = @([IO.Path]::Combine($release, 'bin')) + $places }
    }
    foreach ($place in $places | Where-Object { $_ }) {
        try { if ([IO.File]::Exists((Get-ToolPath 'condor_config_val' $place))) { return [IO.Path]::GetFullPath($place) } } catch {}
    }
    return ''
}

function Send-Host {
    Send-System
    $script:Bin = Find-Bin
    if (-not $script:Bin) { Send-Text 'missing' $P.condor_bin ''; return }
    $Ccv = Get-ToolPath 'condor_config_val'
    $script:ExpansionHangs = $false
    $script:ToolDump = ''
    $script:WorkFolder = [IO.Path]::GetPathRoot($script:Bin)
    if ($P.work_folder) { $script:WorkFolder = $P.work_folder }
    if ($P.root_config) { $ToolEnv['CONDOR_CONFIG'] = $P.root_config }
    $RootConfig = @($P.root_config, $env:CONDOR_CONFIG, (Get-InstallerValue 'CONDOR_CONFIG')) | Where-Object { $_ } | Select-Object -First 1
    $null = Send-Tool 'version' '' $Ccv @('-version')
    if (-not (Initialize-Run)) { return }
    $loads = Send-Config
    if ($P.live) {
        if (-not $loads -and -not $P.root_config) { Find-UsualDaemons }
        Send-Daemons
        Send-Logs
        if ($Values['MASTER']) { Send-Credentials $Values['MASTER'] }
        if ($Values['STARTD'] -and $Values['STARTD']['EXECUTE']) { Send-Disk $Values['STARTD']['EXECUTE'] }
        Send-Interfaces
    }
    Send-Maps
    Send-Files
}

# A script that extends the probe replaces these. After false, the probe reads no more.
function Initialize-Run { return $true }
function Complete-Run {}
