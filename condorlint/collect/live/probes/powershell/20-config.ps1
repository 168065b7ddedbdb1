# The configuration on disk, as each kind of process sees it.

# Knobs whose expansion would hang or abort.
$Unsafe = New-Object Collections.ArrayList
$Paths = New-Object Collections.ArrayList
$Certificates = New-Object Collections.ArrayList
$Folders = New-Object Collections.ArrayList
$Programs = New-Object Collections.ArrayList
$SentTexts = @{}
# Expanded values by view and knob.
$Values = @{}
$Daemons = New-Object Collections.ArrayList

# From a plain dump: the knobs that are in a macro cycle or lead into one.
function Find-CyclicKnobs([string]$Dump) {
    $open = @{}; $users = @{}; $spelt = @{}
    foreach ($record in [regex]::Matches($Dump, '(?m)^([^\s#@]\S*) (.*(?:\n   .*)*)')) {
        $name = $record.Groups[1].Value -replace '^.*\.', ''
        if (-not $spelt.ContainsKey($name)) { $spelt[$name] = @() }
        $spelt[$name] += $record.Groups[1].Value
        $raw = $record.Groups[2].Value -replace '\$\$\(|\$ENV\(|\$RANDOM_[A-Z]*\(', ' '
        $raw = $raw -replace '(\$CHOICE\([\w.]+) *, *([\w.]+) *\)', '$1) $$CHOICE($2)'
        foreach ($reference in [regex]::Matches($raw, '\$([A-Za-z]*)\(((?:\w+\.)*(\w+))')) {
            $used = $reference.Groups[3].Value
            # A plain reference to itself means the earlier value. In these functions it does not.
            $itself = $reference.Groups[1].Value -match '^(SUBSTR|CHOICE|INT|REAL|STRING|EVAL)$' -and
                $reference.Groups[2].Value -eq $record.Groups[1].Value
            if ($used -eq $name -and -not $itself) { continue }
            $open[$name] = 1 + $open[$name]
            if (-not $users.ContainsKey($used)) { $users[$used] = New-Object Collections.ArrayList }
            $null = $users[$used].Add($name)
        }
    }
    # A knob may be called Keys, which would hide that property.
    $done = New-Object Collections.Queue
    foreach ($used in $users.psbase.Keys) { if (-not $open.ContainsKey($used)) { $done.Enqueue($used) } }
    while ($done.Count) {
        foreach ($user in $users[$done.Dequeue()]) {
            $open[$user] -= 1
            if ($open[$user] -eq 0) { $done.Enqueue($user) }
        }
    }
    foreach ($name in $open.psbase.Keys) { if ($open[$name] -gt 0) { $spelt[$name] } }
}

# Adds the path, and the folders above it.
function Add-NamedPath([string]$Look, [string]$Path) {
    # To look at a pipe is to connect to it.
    if ($Path.StartsWith('\\.\')) { return }
    $null = $Paths.Add($Path)
    if ($Look -eq 'folder') { $null = $Folders.Add($Path) }
    if ($Look -eq 'certificate') { $null = $Certificates.Add($Path) }
    if ($Path -notmatch '^([A-Z]:[\\/]|/)') { return }
    while ($Path -match '^(.*)([\\/])[^\\/]*$') {
        $Path, $separator = $Matches[1], $Matches[2]
        if ($Path -match '^([A-Z]:)?$') { $null = $Paths.Add($Path + $separator) } else { $null = $Paths.Add($Path) }
    }
}

function Read-Values([string]$Dump, [string]$Role, [string]$Local) {
    $found = @{}; $best = @{}; $isSet = @{}
    foreach ($record in [regex]::Matches($Dump, '(?m)^([^\s#]\S*) = .*\n # at: (.*)\n # expanded: (.*)')) {
        $name = $record.Groups[1].Value.ToUpperInvariant()
        $rank = 1
        if ($name.StartsWith("$Role.")) { $rank = 2 }
        if ($Local -and $name.StartsWith("$Local.")) { $rank = 3 }
        if ($rank -gt 1) { $name = $name.Substring($name.IndexOf('.') + 1) }
        if ($rank -ge $best[$name]) {
            $best[$name] = $rank
            $isSet[$name] = $record.Groups[2].Value -ne '<Default>'
            $found[$name] = $record.Groups[3].Value
        }
    }
    if ($Local -and $best["${Role}_ADDRESS_FILE"] -ne 3) { $found.Remove("${Role}_ADDRESS_FILE") }
    $chosen = @(foreach ($name in $found.psbase.Keys) { if ($found[$name] -and ($isSet[$name] -or $name -match $P.cl_always)) { $name } })
    foreach ($line in $P.cl_named.Split([char]10)) {
        $look, $form, $pattern = $line.Split(' ')
        foreach ($name in $chosen -match $pattern) {
            $named = @($found[$name].Trim())
            if ($form -eq 'list') { $named = Split-List $found[$name] }
            if ($form -eq 'arguments') { $named = @($found[$name] -split '[\s"]+' | Where-Object { $_ } | Select-Object -First 1) }
            foreach ($path in $named) { Add-NamedPath $look $path }
        }
    }
    return $found
}

function Send-View([string]$View, [string]$Role, [string]$Local) {
    if ($Role -eq 'MASTER' -and -not $MayPose) {
        # The tool's view stands in for the master's.
        $Values[$View] = Read-Values $script:ToolDump $Role $Local
        return
    }
    $who = @('-subsystem', $Role)
    if ($Local) { $who += '-local-name', $Local }
    $answer = @{ Status = 124 }
    for ($tries = 0; -not $script:ExpansionHangs; $tries++) {
        $pattern = @()
        if ($Unsafe.Count) { $pattern = @('^(?!(' + ($Unsafe -join '|') + ')$)') }
        $answer = Invoke-Tool $Ccv ($who + @('-dump', '-verbose', '-stats:keep_defaults') + $pattern)
        if ($answer.Status -notin 0, 1, 4 -and $View -ne 'TOOL' -and -not $tries) {
            # A cycle may be in a branch that only this kind of process takes.
            $cyclic = @(Find-CyclicKnobs (Invoke-Tool $Ccv ($who + '-dump')).Text | Where-Object { $Unsafe -notcontains $_ })
            if ($cyclic) { $Unsafe.AddRange($cyclic); continue }
        }
        # The dump stops at a knob that cannot be expanded. Leave that one out and go again.
        $last = [regex]::Match($answer.Text, '(?m)^([\w.]+) (=|@=)', 'RightToLeft')
        if ($answer.Status -ne 4 -or $tries -ge 25 -or -not $last.Success) {
            Send-Answer 'dump' $View $answer
            break
        }
        Send-Text 'abort' $last.Groups[1].Value $answer.Errors
        $null = $Unsafe.Add($last.Groups[1].Value)
    }
    if ($answer.Status -eq 124 -and $View -eq 'TOOL') { $script:ExpansionHangs = $true }
    $Values[$View] = @{}
    if ($answer.Status -eq 0) {
        if ($View -eq 'TOOL') { $script:ToolDump = $answer.Text }
        $Values[$View] = Read-Values $answer.Text $Role $Local
        $trailer = $answer.Text.Substring($answer.Text.LastIndexOf("`nSources -----`n", [StringComparison]::Ordinal) + 15)
        Send-SourceTexts ($trailer.Split([char]10) | Where-Object { -not $_.StartsWith('<') })
    }
    if ($answer.Status -ne 0 -or $Unsafe.Count) {
        if ($View -ne 'TOOL') { $null = Send-Tool 'raw' $View $Ccv ($who + '-dump') }
        $null = Send-Tool 'origins' $View $Ccv ($who + @('-writeconfig:matches_default,source', '-'))
    }
}

function Send-SourceTexts([string[]]$Names) {
    foreach ($name in $Names) {
        if (-not $name -or $SentTexts.ContainsKey($name)) { continue }
        $SentTexts[$name] = $true
        if ($name.EndsWith('|')) { $null = $Programs.Add($name); continue }
        $Paths.AddRange(@($name, ($name -replace '[\\/][^\\/]*$', '')))
        try { $bytes = Read-Bytes $name ([int]$P.text_limit) } catch { continue }
        Send-Bytes 'text' $name $bytes
        $text = [Text.Encoding]::UTF8.GetString($bytes)
        Add-SourceStatements $text
        $cached = '(?im)^\s*include\s[^:\n]*into\s+(?:[A-Z]:)?[^:\n]*:\s*(.*)'
        foreach ($include in [regex]::Matches($text, $cached)) {
            $null = $Programs.Add($include.Groups[1].Value)
        }
    }
}

function Add-Daemon([string]$Name, $Master) {
    $role = '-'; $local = ''
    if ($Master[$Name]) { Add-NamedPath 'program' $Master[$Name] }
    $program = "$($Master[$Name])".ToUpperInvariant() -replace '\.EXE$', ''
    if ($Name -match $P.cl_subsystems) { $role = $Name }
    elseif ($program -match '[\\/]CONDOR_(\w+)$' -and ($kind = $Matches[1]) -match $P.cl_subsystems) { $role = $kind; $local = $Name }
    if ($Master["${Name}_ARGS"] -match '-local-name\s+(\w+)') { $local = $Matches[1].ToUpperInvariant() }
    Send-Text 'daemon' "$Name $role $local" ''
    $null = $Daemons.Add(@{ Name = $Name; Role = $role; Local = $local })
}

# False when the configuration does not load.
function Send-Config {
    $listing = Send-Tool 'config' '' $Ccv @('-config')
    if ($listing.Status -ne 0) {
        # HTCondor lists no sources then. Take the root file and those that it blames.
        $blame = 'Error "(.*)", Line|scanning for ''.*'' in (.*)|read\w* [a-z ]*config source (.*)'
        $blamed = [regex]::Matches($listing.Errors, $blame) | ForEach-Object { $_.Result('$1$2$3').Trim() }
        Send-SourceTexts (@($RootConfig) + @($blamed))
        return $false
    }
    $sources = $listing.Text.Split([char]10) | Where-Object { $_.StartsWith("`t") } | ForEach-Object { $_.Substring(1) }
    Send-SourceTexts $sources
    $raw = Send-Tool 'raw' 'TOOL' $Ccv @('-dump')
    if ($raw.Status -ne 0) { return $false }
    $MayPose = Test-MasterPose $sources $raw.Text
    $Unsafe.AddRange(@(Find-CyclicKnobs $raw.Text))
    Send-View 'TOOL' 'TOOL' ''
    if (-not $Unsafe.Count -and -not $script:ExpansionHangs) {
        # Since 24.0 a dump trims each line of a multi-line expansion. That matters where a macro starts or ends one.
        $trimmed = [regex]::Matches($raw.Text, '(?m)^([\w.]+) @=end(?:\n   .*)*?\n   (?:\$|.*\$\([^)\n]*\)$)')
        foreach ($knob in $trimmed | Select-Object -First 10) { $null = Send-Tool 'value' $knob.Groups[1].Value $Ccv @($knob.Groups[1].Value) }
    }
    Send-View 'MASTER' 'MASTER' ''
    $master = $Values['MASTER']
    $running = ''
    if (-not $MayPose) { $running = Get-ListedByMaster }
    $listed = Split-List ("MASTER $($master['DAEMON_LIST']) $($master['MASTER_HA_LIST']) $running".ToUpperInvariant())
    if ($master.psbase.Count) {
        foreach ($name in $listed | Where-Object { $_ -match '^\w+$' } | Select-Object -Unique) { Add-Daemon $name $master }
    }
    $viewed = $Daemons | Where-Object { $_.Name -ne 'MASTER' -and $_.Role -ne '-' } | Select-Object -First ([int]$P.view_limit)
    foreach ($daemon in $viewed) { Send-View $daemon.Name $daemon.Role $daemon.Local }
    $roles = @($Daemons | ForEach-Object { $_.Role })
    if ($roles -contains 'STARTD') { Send-View 'STARTER' 'STARTER' '' }
    if ($roles -contains 'SCHEDD') { Send-View 'SUBMIT' 'SUBMIT' ''; Send-View 'SHADOW' 'SHADOW' '' }
    foreach ($command in $Programs) {
        foreach ($macro in [regex]::Matches($command, '\$\((\w+)\)')) {
            $command = $command.Replace($macro.Value, "$($Values['TOOL'][$macro.Groups[1].Value])")
        }
        if ($command -match '^[^\s|]+') { $null = $Paths.Add($Matches[0]) }
    }
    return $true
}
