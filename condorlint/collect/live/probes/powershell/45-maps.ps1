# The text of the map files, and of what they include.

# Returns the text that it sent, if any.
function Send-Map([string]$Path) {
    if ($script:MapsSent -ge [int]$P.map_count_limit) { return }
    try { $bytes = Read-Bytes $Path ([int]$P.map_limit) } catch { return }
    $script:MapsSent += 1
    Send-Bytes 'map' $Path $bytes
    if ($bytes) { return [Text.Encoding]::UTF8.GetString($bytes) }
}

function Send-Maps {
    $script:MapsSent = 0
    $records = [regex]::Matches($script:ToolDump, '(?im)^(\S*MAPFILE\S*) = .*\n # at: .*\n # expanded: (.+)')
    $maps = $records | Where-Object { $_.Groups[1].Value -match $P.cl_maps } | ForEach-Object { $_.Groups[2].Value }
    foreach ($map in $maps | Select-Object -Unique) {
        foreach ($include in [regex]::Matches("$(Send-Map $map)", '(?m)^[ \t]*@include[ \t]+(?:"([^"\n]*)"|(\S+))')) {
            $path = $include.Result('$1$2')
            if ($path -notmatch '^([\\/]|[A-Za-z]:)') { $path = ($map -replace '[^\\/]*$', '') + $path }
            $null = $Folders.Add($path)
            try { $members = @(Get-Entries $path | ForEach-Object { Join-Entry $path.TrimEnd('/', '\') $_ }) } catch { $members = @() }
            foreach ($member in @($path) + $members) { $null = Send-Map $member }
        }
    }
}
