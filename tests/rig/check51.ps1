# Lists what a script uses that Windows PowerShell 5.1 lacks, one "file:line: text" a line, and exits 1 if any.
# It runs in PowerShell 7. Syntax is checked in full; commands, parameters and .NET members against short lists.
using namespace System.Management.Automation.Language
param([Parameter(ValueFromRemainingArguments)] [string[]] $Path)
$ErrorActionPreference = 'Stop'

$newTokens = 'QuestionMark', 'QuestionQuestion', 'QuestionQuestionEquals', 'QuestionDot', 'QuestionLBracket',
    'AndAnd', 'OrOr', 'Clean'
$newVariables = 'IsWindows', 'IsLinux', 'IsMacOS', 'IsCoreCLR', 'PSStyle'
$newCommands = 'Join-String', 'Test-Json', 'Get-Error', 'Get-Uptime', 'Remove-Alias', 'Start-ThreadJob'
$newParameters = 'AsByteStream', 'AsHashtable', 'Parallel', 'AdditionalChildPath', 'LeafBase', 'AsArray', 'Stable'
$newMembers = 'ArgumentList', 'ToHexString', 'FromHexString', 'HashData', 'GetRelativePath', 'Latin1',
    'WaitForExitAsync', 'ProcessId', 'CreateTempSubdirectory', 'ReplaceLineEndings'

function Test-NewToken($token) {
    if ("$($token.Kind)" -in $newTokens) { return $true }
    if ($token -is [StringExpandableToken] -and $token.Text.Replace('``', '') -cmatch '`(e|u\{)') { return $true }
    $token -is [NumberToken] -and $token.Text -match '^0b|^\d+(u|ul|y|uy|s|us|n)$'
}

function Test-NewNode($node) {
    if ($node -is [PipelineAst]) {
        return $node.Background -or ($node.PipelineElements.Count -gt 1 -and $node.Extent.Text -match '[^`\r]\r?\n\s*\|')
    }
    if ($node -is [TernaryExpressionAst] -or $node -is [PipelineChainAst]) { return $true }
    if ($node -is [BinaryExpressionAst] -or $node -is [AssignmentStatementAst]) {
        return "$($node.Operator)" -in $newTokens
    }
    if ($node -is [VariableExpressionAst]) { return $node.VariablePath.UserPath -in $newVariables }
    if ($node -is [CommandParameterAst]) { return $node.ParameterName -in $newParameters }
    if ($node -is [StringConstantExpressionAst]) { return $node.Value -in 'utf8NoBOM', 'utf8BOM' }
    if ($node -is [MemberExpressionAst]) {
        $member = $node.Member.Extent.Text
        $killsTree = $node -is [InvokeMemberExpressionAst] -and $member -eq 'Kill' -and $node.Arguments.Count
        return $killsTree -or $member -in $newMembers
    }
    if ($node -is [CommandAst]) {
        $values = @($node.CommandElements | Where-Object { $_ -isnot [CommandParameterAst] }).Count - 1
        $named = @($node.CommandElements | Where-Object { $_ -is [CommandParameterAst] }).Count
        $name = $node.GetCommandName()
        return $name -in $newCommands -or ($name -eq 'Join-Path' -and $values -gt 2 -and $named -eq 0)
    }
    $false
}

$found = foreach ($file in $Path) {
    $tokens = $errors = $null
    $tree = [Parser]::ParseFile($file, [ref] $tokens, [ref] $errors)
    $hits = @($errors) + @($tokens.Where({ Test-NewToken $_ })) + @($tree.FindAll({ Test-NewNode $args[0] }, $true))
    foreach ($hit in $hits) {
        '{0}:{1}: {2}' -f (Split-Path -Leaf $file), $hit.Extent.StartLineNumber, ($hit.Extent.Text -replace '\s+', ' ')
    }
}
$found
exit [int][bool] $found
