
# Extends the probe: sends the files and folders of $P.wanted, and of $P.located only names and digests.

function Send-Entry([string]$Path, [switch]$AsDigest) {
    $access = Get-Access $Path
    if ($access -ne 'm' -and [IO.Directory]::Exists((Resolve-Local $Path))) { $access += 'd' }
    Send-Text 'entry' $Path $access
    try { Send-Text 'names' $Path ([IO.Path]::GetFullPath((Resolve-Local $Path))) } catch {}
    if ($access -eq 'r') {
        $bytes = Read-Bytes $Path ([int]$P.text_limit)
        if ($AsDigest) { Send-Text 'digest' $Path (Get-KeyedDigest $bytes) } else { Send-Bytes 'text' $Path $bytes }
    }
    return $access
}

function Initialize-Run {
    Send-Text 'root' "$RootConfig" ''
    foreach ($path in $P.located.Split([char]10) | Where-Object { $_ }) { $null = Send-Entry $path -AsDigest }
    foreach ($path in @("$RootConfig") + $P.wanted.Split([char]10) | Where-Object { $_ }) {
        if ((Send-Entry $path) -ne 'rd') { continue }
        foreach ($name in Get-Entries $path) {
            $member = Join-Entry $path.TrimEnd([IO.Path]::DirectorySeparatorChar) $name
            if ([IO.Directory]::Exists((Resolve-Local $member))) { continue }
            Send-Text 'member' $path $name
            $null = Send-Entry $member
        }
    }
    return $false
}
