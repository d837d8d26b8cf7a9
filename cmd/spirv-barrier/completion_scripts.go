package main

// Each script only relays a completionRequest, so a saved copy stays current.
var shells = [...]struct{ name, script string }{
	{"bash", bashCompletion}, {"zsh", zshCompletion}, {"fish", fishCompletion}, {"powershell", powerShellCompletion},
}

const bashCompletion = `_spirv_barrier() {
	local word kind words=()
	# Bash splits --flag=value into three words.
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ $word == = ]] || words+=("$word")
	done
	COMPREPLY=()
	{
		read -r kind
		while read -r word; do COMPREPLY+=("${word#*=}"); done
	} < <("${1/#\~/$HOME}" __complete "${words[@]}" ":$2" 2>/dev/null)
	[[ $kind == files ]] || compopt +o default 2>/dev/null
	return 0
}
complete -o default -F _spirv_barrier spirv-barrier
`

const zshCompletion = `#compdef spirv-barrier
_spirv-barrier() {
	local -a answer
	answer=("${(@f)$(${(Q)words[1]/#\~/$HOME} __complete "${(@Q)words[2,CURRENT-1]}" ":$PREFIX" 2>/dev/null)}")
	if [[ $answer[1] == words ]]; then
		compadd -- "${(@)answer[2,-1]}"
	else
		compset -P '-*='
		_files
	fi
}
if [[ $funcstack[1] == _spirv-barrier ]]; then
	_spirv-barrier "$@"
else
	compdef _spirv-barrier spirv-barrier
fi
`

const fishCompletion = `function __spirv_barrier_ask
	set -l words (commandline -opc)
	set -l current (commandline -ct)
	set -l program (string replace -r '^~' $HOME -- $words[1])
	set -e words[1]
	$program __complete $words ":$current" 2>/dev/null
end
complete -c spirv-barrier -f -a '(__spirv_barrier_ask | tail -n +2)'
complete -c spirv-barrier -F -n 'contains files (__spirv_barrier_ask)'
`

// PowerShell completes files whenever it is given no candidate.
const powerShellCompletion = `Register-ArgumentCompleter -Native -CommandName spirv-barrier, spirv-barrier.exe -ScriptBlock {
	param($current, $line, $cursor)
	$words = @($line.CommandElements | Select-Object -Skip 1 |
		Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
	& $line.GetCommandName() __complete @words ":$current" 2>$null | Select-Object -Skip 1 |
		ForEach-Object { [System.Management.Automation.CompletionResult]::new($_) }
}
`
