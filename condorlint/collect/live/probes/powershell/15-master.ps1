# Whether a tool may pose as the master. A program that is told "MASTER" may act on it: condor_urlfetch
# then replaces the cache that all other daemons read. A file that only the master reads may name such a program.

# By word, the knobs that use it. Any word of a condition, or of a value with a macro, counts as a use.
$UsersOf = @{}
# The plain files that are included, each knob's raw value, and how often the files assign it.
$IncludedFiles = @{}
$RawValues = @{}
$TimesAssigned = @{}

function Add-Uses([string]$User, [string]$Guard, [string]$Value) {
    if ($Value.Contains('$')) { $Guard += " $Value" }
    foreach ($word in $Guard -split '\W+' -ne '') {
        if (-not $UsersOf.ContainsKey($word)) { $UsersOf[$word] = @{} }
        $UsersOf[$word][$User] = $true
    }
}

function Add-Statements([string]$Text, [string]$OwnPrefix, [string]$Guard, [switch]$IsDump) {
    $guards = New-Object Collections.Stack
    $guards.Push($Guard)
    $block = ''
    foreach ($line in $Text.Split([char]10)) {
        $line = $line.Trim()
        if ($block) {
            if ($line.StartsWith($block, [StringComparison]::OrdinalIgnoreCase)) { $block = '' } else { Add-Uses $name '' $line }
        } elseif ($line -match '^IF\s') { $guards.Push("$($guards.Peek()) $line") }
        elseif ($line -match '^ELIF\s') { $guards.Push("$($guards.Pop()) $line") }
        elseif ($line -match '^ENDIF(\s|$)') { if ($guards.Count -gt 1) { $null = $guards.Pop() } }
        elseif ($line -match '^@?INCLUDE(\s[^=]*)?:') {
            $user = ':include'
            if ($Guard) { Add-Uses $user $Guard '' }
            if ($line -match '^@?INCLUDE(?:\s+IFEXISTS?)?\s*:\s*(.*[^|])$') {
                $user = "file:$($IncludedFiles.Count)"
                $IncludedFiles[$user] = $Matches[1]
            }
            Add-Uses $user $guards.Peek() $line
        } elseif ($line -match '^([^#=:\s]+?)\s*([@+]?[=:])\s*(.*)') {
            $name, $operator, $value = $Matches[1, 2, 3]
            if ($operator -eq '@=') { $block = "@$value" }
            if ($name -match $OwnPrefix) { $value = '$(SUBSYSTEM)' }
            $name = $name.ToUpperInvariant() -replace '^.*\.', ''
            if ($IsDump) { $RawValues[$name] = $value } else { $TimesAssigned[$name] += 1 }
            if ($guards.Peek() -or $value.Contains('$')) { Add-Uses $name $guards.Peek() $value }
        }
    }
}

function Add-SourceStatements([string]$Text, [string]$Guard) {
    Add-Statements ($Text -replace '(?m)^[ \t]*#.*\n', '' -replace '\\[ \t\r]*\n', '') '^(MASTER|TOOL)\.' $Guard
}

function Get-DifferingNames {
    $differs = @{}
    $pending = New-Object Collections.Queue(, @('SUBSYSTEM', 'LOCALNAME', 'ISMASTER', 'ISTOOL'))
    while ($pending.Count) {
        $users = $UsersOf[$pending.Dequeue()]
        if ($null -eq $users) { continue }
        foreach ($user in $users.psbase.Keys) {
            if (-not $differs.ContainsKey($user)) { $differs[$user] = $true; $pending.Enqueue($user) }
        }
    }
    return $differs.psbase.Keys
}

# The full path that a subsystem gets, or nothing if a macro in it has had several values.
function Get-PathFor([string]$Subsystem, [string]$Text, [string[]]$Differing) {
    for ($round = 0; $round -lt 20 -and $Text -match '\$\((\w+)\)'; $round++) {
        $reference, $name = $Matches[0, 1]
        if ($name -eq 'SUBSYSTEM') { $Text = $Text.Replace($reference, $Subsystem); continue }
        if ($Differing -contains $name -or $TimesAssigned[$name] -gt 1 -or -not $RawValues.ContainsKey($name)) { return '' }
        $Text = $Text.Replace($reference, $RawValues[$name])
    }
    if ($Text -match '^([A-Z]:)?[\\/][^$|]*$') { return $Text }
    return ''
}

# Only a plan knows every file that can be included.
function Test-FilesNameNoProgram { return $false }

# True if the master runs the same programs as a tool. Else it sends the knobs that may differ.
function Test-MasterPose([string[]]$Sources, [string]$Dump) {
    # A program may print the line that runs another, and then only its command line shows the subsystem.
    if ($Sources -cmatch '[^A-Za-z0-9]TOOL(?![A-Za-z0-9]).*\|$') { Add-Uses ':include' 'SUBSYSTEM' '' }
    # A dump shows $(SUBSYSTEM).KNOB, which is the same for all, as TOOL.KNOB.
    Add-Statements $Dump '^MASTER\.' '' -IsDump
    # The second round knows the plain files that only one of them may read.
    $read = @()
    $harmless = Test-FilesNameNoProgram
    foreach ($round in 1, 2) {
        $names = @(Get-DifferingNames)
        $own = @(foreach ($user in $names -like 'file:*' | Where-Object { -not $harmless }) {
            foreach ($subsystem in 'MASTER', 'TOOL') { Get-PathFor $subsystem $IncludedFiles[$user] $names }
        })
        if ($own -contains '' -or $names -match '^(:include|(LOCAL|USER)_CONFIG_(FILE|DIR).*)$') { break }
        $fresh = @($own | Where-Object { $read -cnotcontains $_ } | Select-Object -Unique)
        if (-not $fresh) { return $true }
        foreach ($path in $fresh) {
            try { $bytes = Read-Bytes $path ([int]$P.text_limit) } catch { continue }
            Add-SourceStatements ([Text.Encoding]::UTF8.GetString($bytes)) 'SUBSYSTEM'
        }
        $read += $fresh
    }
    Send-Text 'unposed' '' $names
    return $false
}
