# Whether a tool may pose as the master. A program that is told "MASTER" may act on it: condor_urlfetch
# then replaces the cache that all other daemons read. A file that only the master reads may name such a program.

# By word, the knobs that use it. Any word of a condition, or of a value with a macro, counts as a use.
$UsersOf = @{}

function Add-Uses([string]$User, [string]$Guard, [string]$Value) {
    if ($Value.Contains('$')) { $Guard += " $Value" }
    foreach ($word in $Guard -split '\W+' -ne '') {
        if (-not $UsersOf.ContainsKey($word)) { $UsersOf[$word] = @{} }
        $UsersOf[$word][$User] = $true
    }
}

function Add-Statements([string]$Text, [string]$OwnPrefix) {
    $guards = New-Object Collections.Stack
    $guards.Push('')
    $block = ''
    foreach ($line in $Text.Split([char]10)) {
        $line = $line.Trim().ToUpperInvariant()
        if ($block) {
            if ($line.StartsWith($block)) { $block = '' } else { Add-Uses $name '' $line }
        } elseif ($line -match '^IF\s') { $guards.Push("$($guards.Peek()) $line") }
        elseif ($line -match '^ELIF\s') { $guards.Push("$($guards.Pop()) $line") }
        elseif ($line -match '^ENDIF(\s|$)') { if ($guards.Count -gt 1) { $null = $guards.Pop() } }
        elseif ($line -match '^@?INCLUDE(\s[^=]*)?:') { Add-Uses ':include' $guards.Peek() $line }
        elseif ($line -match '^([^#=:\s]+?)\s*([@+]?[=:])\s*(.*)') {
            $name, $operator, $value = $Matches[1, 2, 3]
            if ($operator -eq '@=') { $block = "@$value" }
            if ($name -match $OwnPrefix) { $value = '$(SUBSYSTEM)' }
            $name = $name -replace '^.*\.', ''
            if ($guards.Count -gt 1 -or $value.Contains('$')) { Add-Uses $name $guards.Peek() $value }
        }
    }
}

function Add-SourceStatements([string]$Text) {
    Add-Statements ($Text -replace '(?m)^[ \t]*#.*\n', '' -replace '\\[ \t\r]*\n', '') '^(MASTER|TOOL)\.'
}

# True if the master reads the same sources as a tool. Else it sends the knobs that may differ.
function Test-MasterPose([string[]]$Sources, [string]$Dump) {
    # A program may print the line that runs another, and then only its command line shows the subsystem.
    if ($Sources -cmatch '[^A-Za-z0-9]TOOL(?![A-Za-z0-9]).*\|$') { Add-Uses ':include' 'SUBSYSTEM' '' }
    # A dump shows $(SUBSYSTEM).KNOB, which is the same for all, as TOOL.KNOB.
    Add-Statements $Dump '^MASTER\.'
    $differs = @{}
    $pending = New-Object Collections.Queue(, @('SUBSYSTEM', 'LOCALNAME', 'ISMASTER', 'ISTOOL'))
    while ($pending.Count) {
        $users = $UsersOf[$pending.Dequeue()]
        if ($null -eq $users) { continue }
        foreach ($user in $users.psbase.Keys) {
            if (-not $differs.ContainsKey($user)) { $differs[$user] = $true; $pending.Enqueue($user) }
        }
    }
    $names = @($differs.psbase.Keys)
    if (-not ($names -match '^(:include|(LOCAL|USER)_CONFIG_(FILE|DIR).*)$')) { return $true }
    Send-Text 'unposed' '' $names
    return $false
}
