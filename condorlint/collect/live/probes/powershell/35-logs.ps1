# The end of each daemon's log. Only the newest lines of known symptoms leave the host.

# Without its first line, which may be only the end of one.
function Read-LogEnd([string]$Path) {
    $stream = [IO.File]::Open($Path, 'Open', 'Read', 'ReadWrite, Delete')
    try {
        $stream.Position = [Math]::Max([long]0, $stream.Length - [long]$P.log_limit)
        $text = [Text.Encoding]::UTF8.GetString((New-Object IO.BinaryReader($stream)).ReadBytes([int]$P.log_limit))
    } finally { $stream.Dispose() }
    return ($text -split '\r*\n') | Select-Object -Skip 1
}

# Each line of $P.cl_log_patterns has the subsystems whose logs it is for, how many lines to keep, and a pattern.
function Send-Log([string]$View, [string]$Role) {
    $path = "$($Values[$View]["${Role}_LOG"])".Trim()
    if ($path -notmatch '^([A-Z]:)?[\\/]') { return }
    $lines = @()
    try { $lines = @(Read-LogEnd $path) } catch {
        # A log that is not there yet is empty.
        if ($_.Exception.GetBaseException() -isnot [IO.FileNotFoundException]) { return }
    }
    $kept = New-Object Collections.ArrayList
    foreach ($row in $P.cl_log_patterns.Split([char]10)) {
        $roles, $most, $pattern = $row.Split([char]9)
        if ($Role -cnotmatch $roles) { continue }
        $found = $lines | Select-String -CaseSensitive -Pattern $pattern | Select-Object -Last ([int]$most)
        foreach ($each in $found) { $null = $kept.Add($each) }
    }
    $texts = $kept | Sort-Object LineNumber -Unique | ForEach-Object { $_.Line -creplace '([Aa]rguments|[Ee]nvironment).*', '...' -replace '^(.{2000}).+', '$1' }
    Send-Text 'log' "$View $Role" @($texts)
}

function Send-Logs {
    if (-not $P.cl_log_patterns) { return }
    foreach ($daemon in $Daemons | Where-Object { $Values[$_.Name] }) { Send-Log $daemon.Name $daemon.Role }
    if ($Values['SHADOW']) { Send-Log 'SHADOW' 'SHADOW' }
}
