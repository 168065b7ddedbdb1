# Frames and time limits. These files mirror those of the sh probe, and must stay within Windows PowerShell 5.1.

$Utf8 = New-Object Text.UTF8Encoding($false, $true)
$OnWindows = [Environment]::OSVersion.Platform -eq 'Win32NT'
$P = @{}
foreach ($name in $Encoded.Keys) { $P[$name] = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($Encoded[$name])) }
# Variables for the tools that we start.
$ToolEnv = @{}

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

# Status 124 means that time ran out.
function Invoke-Tool([string]$Program, [string[]]$Arguments) {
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
    if ($process.WaitForExit(1000 * [int]$P.limit)) {
        $status = $process.ExitCode
    } else {
        $status = 124
        # Kill() would spare the programs that the configuration started.
        if ($OnWindows) { try { $null = & taskkill.exe /T /F /PID $process.Id } catch {} }
        try { $process.Kill() } catch {}
    }
    foreach ($copy in $copies) { $null = $copy.Wait(5000) }
    $process.Dispose()
    return @{
        Status = $status
        Text = (Convert-ToolOutput $output.ToArray()) -replace '\r{1,2}\n', "`n"
        Errors = (Convert-ToolOutput $errors.ToArray()) -replace '\r{1,2}\n', "`n"
    }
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
