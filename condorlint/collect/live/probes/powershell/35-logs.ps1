# The end of each daemon's log. Only the newest lines of known symptoms leave the host.

function Read-FileEnd([string]$Path, [int]$Bytes) {
    $stream = [IO.File]::Open($Path, 'Open', 'Read', 'ReadWrite, Delete')
    try {
        $stream.Position = [Math]::Max([long]0, $stream.Length - $Bytes)
        return [Text.Encoding]::UTF8.GetString((New-Object IO.BinaryReader($stream)).ReadBytes($Bytes))
    } finally { $stream.Dispose() }
}

# The newest file whose name is this one's with an ending that matches.
function Find-Newest([string]$Path, [string]$Ending) {
    $name = [IO.Path]::GetFileName($Path)
    [IO.Directory]::GetFiles([IO.Path]::GetDirectoryName($Path), "$name*") |
        Where-Object { [IO.Path]::GetFileName($_).Substring($name.Length) -match $Ending } |
        Sort-Object { [IO.File]::GetLastWriteTimeUtc($_) } | Select-Object -Last 1
}

# Without its first line, which may be only the end of one.
function Read-LogEnd([string]$Path) {
    $text = Read-FileEnd $Path $P.log_limit
    $room = [int]$P.log_limit - $text.Length
    # The log may have just been rotated.
    if ($room -gt 0) { try { $text = (Read-FileEnd (Find-Newest $Path '^\.(old|[0-9]+T[0-9]+)$') $room) + $text } catch { } }
    return ($text -split '\r*\n') | Select-Object -Skip 1
}

# Each line of $P.cl_log_patterns has the subsystems whose logs it is for, how many lines to keep, and a pattern.
function Send-Log([string]$View, [string]$Role) {
    $path = "$($Values[$View]["${Role}_LOG"])".Trim()
    if ($path -notmatch '^([A-Z]:)?[\\/]') { return }
    $lines = @()
    try {
        # Each slot or job has its own.
        if ($Role -eq 'STARTER') { foreach ($newest in @(Find-Newest $path '^(\..*)?$')) { $path = $newest } }
        $lines = @(Read-LogEnd $path)
    } catch {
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
    $texts = $kept | Sort-Object LineNumber -Unique | ForEach-Object { $_.Matches[0].Value -creplace '([Aa]rguments|[Ee]nvironment).*', '...' -replace '^(.{2000}).+', '$1' }
    Send-Text 'log' "$View $Role" @($texts)
}

function Send-Logs {
    if (-not $P.cl_log_patterns) { return }
    foreach ($daemon in $Daemons | Where-Object { $Values[$_.Name] }) { Send-Log $daemon.Name $daemon.Role }
    foreach ($child in 'SHADOW', 'STARTER') { if ($Values[$child]) { Send-Log $child $child } }
}
