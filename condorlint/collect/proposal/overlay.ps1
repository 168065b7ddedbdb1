
# Extends the probe: reads the configuration from a private folder that holds $P.overlay_files.

$Overlay = [IO.Path]::Combine([IO.Path]::GetTempPath(), $P.overlay_name)

# No daemon runs with that configuration.
function Send-Daemons {}
function Find-UsualDaemons {}
function Get-ListedByMaster {}

function Test-FilesNameNoProgram {
    $texts = [IO.Directory]::GetFiles($Overlay) | ForEach-Object { [IO.File]::ReadAllText($_) }
    return -not (@($texts) -cmatch '(?m)^include command')
}

function Complete-Run {
    if ([IO.Directory]::Exists($Overlay)) { [IO.Directory]::Delete($Overlay, $true) }
}

function Initialize-Run {
    try {
        # On Windows the folder inherits the privacy of the account's own temporary folder.
        $null = [IO.Directory]::CreateDirectory($Overlay)
        if (-not $OnWindows) { & chmod 700 $Overlay }
        $lines = $P.overlay_files.Split([char]10)
        for ($at = 0; $at -lt $lines.Count; $at += 2) {
            $bytes = [Convert]::FromBase64String($lines[$at + 1].Substring(1))
            [IO.File]::WriteAllBytes([IO.Path]::Combine($Overlay, $lines[$at]), $bytes)
        }
    } catch {
        Send-Text 'unwritable' '' $_.Exception.Message
        return $false
    }
    Send-Text 'overlay' $Overlay ''
    foreach ($line in $P.overlay_paths.Split([char]10)) { $null = $Paths.Add(($line -replace '^path ', '')) }
    $ToolEnv['CONDORLINT_OVERLAY'] = $Overlay
    $ToolEnv['CONDOR_CONFIG'] = [IO.Path]::Combine($Overlay, 'names')
    $null = Send-Tool 'trace' '' $Ccv @('-config')
    $ToolEnv['CONDOR_CONFIG'] = [IO.Path]::Combine($Overlay, 'main')
    $ToolEnv['_CONDOR_CONDORLINT_LOCAL_CONFIG_DIR'] = $P.final_dir
    $ToolEnv['_CONDOR_CONDORLINT_LOCAL_CONFIG_FILE'] = $P.final_file
    $null = Send-Tool 'written' '' $Ccv @('-writeconfig:matches_default,source', '-')
    return $true
}
