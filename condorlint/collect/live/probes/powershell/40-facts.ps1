# Facts about files, keys and the network. Windows has no modes or `#!` lines, and ACLs are not read.

function Get-Entries([string]$Folder) {
    return [IO.Directory]::GetFileSystemEntries((Resolve-Local $Folder)) | ForEach-Object { [IO.Path]::GetFileName($_) }
}

function Join-Entry([string]$Folder, [string]$Name) {
    return $Folder + [IO.Path]::DirectorySeparatorChar + $Name
}

# One letter a path: readable, unreadable, missing, or hidden behind a closed folder or share.
function Get-Access([string]$Path) {
    try {
        $isFolder = [IO.File]::GetAttributes((Resolve-Local $Path)) -band [IO.FileAttributes]::Directory
    } catch [IO.FileNotFoundException], [IO.DirectoryNotFoundException], [ArgumentException], [NotSupportedException] {
        return 'm'
    } catch {
        return 'h'
    }
    try {
        if ($isFolder) { $null = Get-Entries $Path } else { $null = Read-Bytes $Path 0 }
        return 'r'
    } catch {
        return 'u'
    }
}

function Get-StatLine([string]$Path) {
    $file = New-Object IO.FileInfo((Resolve-Local $Path))
    $modified = [long][Math]::Floor(($file.LastWriteTimeUtc - $Epoch).TotalSeconds)
    if ($file.Exists) { return "8000`t`t`t`t$modified`t$($file.Length)`t$Path" }
    return "4000`t`t`t`t$modified`t0`t$Path"
}

# Only the first five certificates, each ended by a comma. The file may hold the private key too.
function Get-CertificateLines([string]$Path) {
    try { $text = [Text.Encoding]::ASCII.GetString((Read-Bytes $Path 1048576)) } catch { return }
    "c $Path"
    foreach ($found in [regex]::Matches($text, '-----BEGIN CERTIFICATE-----([^-]*)') | Select-Object -First 5) {
        '= ' + ($found.Groups[1].Value -replace '\s') + ','
    }
}

function Send-Files {
    $access = New-Object Collections.ArrayList
    $present = New-Object Collections.ArrayList
    $seen = New-Object 'Collections.Generic.HashSet[string]'
    foreach ($path in @($Paths) + @($Folders) | Where-Object { $_ -and $seen.Add($_) }) {
        $mark = Get-Access $path
        $null = $access.Add("$mark $path")
        if ($mark -in 'r', 'u') { $null = $present.Add($path) }
        if ($mark -eq 'r' -and $Certificates -contains $path) { $access.AddRange(@(Get-CertificateLines $path)) }
        if ($mark -ne 'r' -or $Folders -notcontains $path -or -not [IO.Directory]::Exists((Resolve-Local $path))) { continue }
        $null = $access.Add("l $path")
        foreach ($name in Get-Entries $path) {
            $member = Join-Entry $path $name
            $mark = Get-Access $member
            $access.AddRange(@("e $name", "$mark $member"))
            if ($mark -in 'r', 'u') { $null = $present.Add($member) }
        }
    }
    Send-Text 'access' '' $access
    Send-Text 'stat' '' @(foreach ($path in $present) { try { Get-StatLine $path } catch {} })
}

function Get-KeyedDigest([byte[]]$Secret) {
    $bytes = [Text.Encoding]::ASCII.GetBytes($P.digest_key) + $Secret
    $digest = [Security.Cryptography.SHA256]::Create().ComputeHash([byte[]]$bytes)
    return [BitConverter]::ToString($digest).Replace('-', '').ToLowerInvariant()
}

# A key or a token's signature leaves the host only as a digest that is keyed for this run.
function Send-Credentials($Master) {
    $keys = @($Master['SEC_PASSWORD_FILE'], $Master['SEC_TOKEN_POOL_SIGNING_KEY_FILE'])
    $folder = $Master['SEC_PASSWORD_DIRECTORY']
    if ($folder -and (Get-Access $folder) -eq 'r') { $keys += @(Get-Entries $folder | ForEach-Object { Join-Entry $folder $_ }) }
    foreach ($key in $keys | Where-Object { $_ } | Select-Object -Unique) {
        try { $bytes = Read-Bytes $key 1048576 } catch { continue }
        Send-Text 'key' $key (Get-KeyedDigest $bytes)
    }
    $folder = $Master['SEC_TOKEN_DIRECTORY']
    if (-not $folder) { $folder = $Master['SEC_TOKEN_SYSTEM_DIRECTORY'] }
    if (-not $folder -or (Get-Access $folder) -notin 'r', 'm') { return }
    $lines = foreach ($name in @(try { Get-Entries $folder } catch {})) {
        $file = Join-Entry $folder $name
        if (-not [IO.File]::Exists((Resolve-Local $file))) { continue }
        "file $file"
        try { $text = [Text.Encoding]::ASCII.GetString((Read-Bytes $file 1048576)) } catch { 'unreadable'; continue }
        foreach ($token in [regex]::Matches($text, '(?m)^\s*(eyJ[\w-]*\.[\w-]*)\.([\w-]*)')) {
            "claims $($token.Groups[1].Value) $(Get-KeyedDigest ([Text.Encoding]::ASCII.GetBytes($token.Groups[2].Value)))"
        }
    }
    Send-Text 'tokens' '' $lines
}

# These two take the form of `df -Pk` and `ip -o addr`, so that one reader serves both probes.
function Send-Disk([string]$Folder) {
    try { $size = (New-Object IO.DriveInfo($Folder)).TotalSize } catch { return }
    Send-Text 'disk' '' "volume $([long]($size / 1024)) 0 0 0%"
}

function Send-Interfaces {
    try {
        $lines = foreach ($interface in [Net.NetworkInformation.NetworkInterface]::GetAllNetworkInterfaces()) {
            foreach ($entry in $interface.GetIPProperties().UnicastAddresses) {
                "0: $($interface.Name -replace '\s', '_') inet $($entry.Address.ToString() -replace '%.*', '')"
            }
        }
    } catch { return }
    Send-Text 'interfaces' 'ip' $lines
}
