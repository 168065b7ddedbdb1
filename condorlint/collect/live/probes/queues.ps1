
# Replaces the probe: sends only the answers to $P.schedd_queries, from schedds that an earlier visit found.

# Each line of $P.schedds has a name, an address and the address file, with tabs between.
function Initialize-Run {
    Protect-KnownHosts
    $usual = $ToolEnv
    foreach ($line in $P.schedds.Split([char]10)) {
        $name, $null, $file = $line.Split([char]9)
        $ToolEnv = $usual.Clone()
        # The schedd may have restarted since.
        $address = (Read-AddressFile $file)[0]
        if (-not $address.StartsWith('<')) { continue }
        $greeting = Get-Greeting @{ Name = $name; Role = 'SCHEDD' } $address
        if ($greeting.StartsWith('REAL_UID = ')) { $null = Send-ScheddQueries $name $file }
    }
    return $false
}
