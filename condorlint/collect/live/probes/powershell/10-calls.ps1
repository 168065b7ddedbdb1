# Frames and time limits. These files mirror those of the sh probe, and must stay within Windows PowerShell 5.1.
# $P holds the parameters of collect/live/script.py.

$Utf8 = New-Object Text.UTF8Encoding($false, $true)
$OnWindows = [Environment]::OSVersion.Platform -eq 'Win32NT'
# Variables for the tools that we start.
$ToolEnv = @{}
$Elapsed = [Diagnostics.Stopwatch]::StartNew()
$MostOutput = 64MB

function Send-Bytes([string]$Kind, [string]$Argument, [byte[]]$Body) {
    $heading = [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($Argument))
    $text = ''
    if ($Body) { $text = [Convert]::ToBase64String($Body) }
    [Console]::Out.Write("`n" + $P.nonce + " $Kind $heading`n$text")
}

function Send-Text([string]$Kind, [string]$Argument, [string[]]$Lines) {
    Send-Bytes $Kind $Argument ([Text.Encoding]::UTF8.GetBytes(($Lines -join "`n")))
}

# Values are the files' own bytes, while paths and user names are in the ANSI code page.
function Convert-ToolOutput([byte[]]$Bytes) {
    try { return $Utf8.GetString($Bytes) } catch {}
    $latin = [Text.Encoding]::GetEncoding(28591)
    $ansi = [Text.Encoding]::Default
    if ($ansi.CodePage -eq 65001) { $ansi = $latin }
    $lines = foreach ($line in $latin.GetString($Bytes).Split([char]10)) {
        $raw = $latin.GetBytes($line)
        try { $Utf8.GetString($raw) } catch { $ansi.GetString($raw) }
    }
    return $lines -join "`n"
}

function Format-Argument([string]$Text) {
    return '"' + (($Text -replace '(\\*)"', '$1$1\"') -replace '(\\+)$', '$1$1') + '"'
}

# Status 124 means that time ran out, and 125 that the tool printed or grew without end.
# A call gets at most half of the time that is left, so that several that hang still leave some for the rest.
function Invoke-Tool([string]$Program, [string[]]$Arguments) {
    $begun = $Elapsed.Elapsed.TotalSeconds
    $seconds = [Math]::Min([double]$P.limit, ([double]$P.total_limit - $begun) / 2)
    if ($seconds -lt 1) { return @{ Status = 124; Text = ''; Errors = '' } }
    $start = New-Object Diagnostics.ProcessStartInfo
    $start.FileName = $Program
    $start.Arguments = ($Arguments | ForEach-Object { Format-Argument $_ }) -join ' '
    $start.UseShellExecute = $false
    $start.WorkingDirectory = $script:WorkFolder
    $start.RedirectStandardInput = $true
    $start.RedirectStandardOutput = $true
    $start.RedirectStandardError = $true
    foreach ($name in $ToolEnv.Keys) { $start.EnvironmentVariables[$name] = $ToolEnv[$name] }
    try { $process = [Diagnostics.Process]::Start($start) }
    catch { return @{ Status = 127; Text = ''; Errors = $_.Exception.Message } }
    $process.StandardInput.Close()
    $output = New-Object IO.MemoryStream
    $errors = New-Object IO.MemoryStream
    $copies = @($process.StandardOutput.BaseStream.CopyToAsync($output), $process.StandardError.BaseStream.CopyToAsync($errors))
    $status = 0
    while (-not $status -and -not $process.WaitForExit(50)) {
        $memory = 0
        try { $process.Refresh(); $memory = $process.WorkingSet64 } catch {}
        if ($output.Length + $errors.Length -gt $MostOutput -or $memory -gt 1KB * [long]$P.memory_limit) { $status = 125 }
        elseif ($Elapsed.Elapsed.TotalSeconds - $begun -gt $seconds) { $status = 124 }
    }
    $stopped = [bool]$status
    if (-not $stopped) {
        $status = $process.ExitCode
    } else {
        # Kill() would spare the programs that the configuration started.
        if ($OnWindows) { try { $null = & taskkill.exe /T /F /PID $process.Id } catch {} }
        try { $process.Kill() } catch {}
    }
    # A program that the configuration left running may hold the pipes open, and go on writing.
    if (-not $stopped) { $null = $copies[0].Wait(5000); $null = $copies[1].Wait(500) }
    $output.Dispose()
    $errors.Dispose()
    $process.Dispose()
    $said = $errors.ToArray()
    $end = New-Object byte[] ([Math]::Min($said.Length, 2 * [int]$P.error_limit))
    [Array]::Copy($said, $said.Length - $end.Length, $end, 0, $end.Length)
    $text = ''
    if (-not $stopped) { $text = (Convert-ToolOutput $output.ToArray()) -replace '\r{1,2}\n', "`n" }
    return @{ Status = $status; Text = $text; Errors = (Convert-ToolOutput $end) -replace '\r{1,2}\n', "`n" }
}

function Send-Answer([string]$Kind, [string]$Argument, $Answer) {
    Send-Text $Kind $Argument $Answer.Text
    Send-Text 'status' $Answer.Status $Answer.Errors
}

function Send-Tool([string]$Kind, [string]$Argument, [string]$Program, [string[]]$Arguments) {
    $answer = Invoke-Tool $Program $Arguments
    Send-Answer $Kind $Argument $answer
    return $answer
}

# Other programs may hold a config file open for writing.
function Read-Bytes([string]$Path, [int]$Limit) {
    $stream = [IO.File]::Open((Resolve-Local $Path), 'Open', 'Read', 'ReadWrite')
    try { return , (New-Object IO.BinaryReader($stream)).ReadBytes([int][Math]::Min([long]$Limit, $stream.Length)) }
    finally { $stream.Dispose() }
}

function Resolve-Local([string]$Path) { return [IO.Path]::Combine($script:WorkFolder, $Path) }

function Split-List([string]$Text) { return @($Text -split '[,\s]+' | Where-Object { $_ }) }
