
# Replaces the probe: sends a keyed digest of the signature that $P.key_file gives each of $P.tokens.

function Get-Hmac([byte[]]$Key, [byte[]]$Text) {
    return , (New-Object Security.Cryptography.HMACSHA256 (, $Key)).ComputeHash($Text)
}

function Get-BeforeNull([byte[]]$Bytes) {
    return , [byte[]]@(foreach ($byte in $Bytes) { if (-not $byte) { break }; $byte })
}

function Send-Host {
    $script:WorkFolder = ''
    $ascii = [Text.Encoding]::ASCII
    try { $key = Read-Bytes $P.key_file 1048576 } catch { return }
    $isPassword = $P.key_kind -eq 'pool' -and $P.is_password -eq 'True'
    if ($isPassword) { $key = Get-BeforeNull $key }
    for ($at = 0; $at -lt $key.Length; $at++) { $key[$at] = $key[$at] -bxor (0xde, 0xad, 0xbe, 0xef)[$at % 4] }
    if ($isPassword) { $key = Get-BeforeNull $key }
    if ($P.key_kind -eq 'pool') { $key += $key }
    # One block of HKDF.
    $signingKey = Get-Hmac (Get-Hmac $ascii.GetBytes('htcondor') $key) ($ascii.GetBytes('master jwt') + 1)
    $lines = foreach ($token in $P.tokens.Split([char]10)) {
        $signature = [Convert]::ToBase64String((Get-Hmac $signingKey $ascii.GetBytes($token)))
        Get-KeyedDigest $ascii.GetBytes($signature.TrimEnd('=').Replace('+', '-').Replace('/', '_'))
    }
    Send-Text 'signatures' '' $lines
}
