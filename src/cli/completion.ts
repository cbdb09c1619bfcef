import { basename } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { type Command, defineCommand } from './command.ts';
import { printText } from './output.ts';

// yargs gives the words, in the form for the shell that SHELL names. Its own bash script needs bash 4, which macOS lacks,
// and misses the options of a plain round: those come when `$0`, its name for that command, is among the words.
const scripts = {
  bash: (names: string): string => `_cross_review() {
  local word round=()
  COMPREPLY=()
  if [[ $2 != -* ]]; then
    [[ $3 == -* ]] && return
  elif [[ ' ${names} ' != *" \${COMP_WORDS[1]} "* ]]; then
    round=('$0')
  fi
  while IFS= read -r word; do
    [[ $word == "$2"* && $word != '$0' && ($2 == -* || $word != -*) ]] && COMPREPLY+=("$word")
  done < <(SHELL=bash ZSH_NAME= cross-review --get-yargs-completions \\
    "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "\${round[@]}" "\${2:0:1}" 2>/dev/null)
}
complete -o bashdefault -o default -F _cross_review cross-review
`,
  zsh: (names: string): string => `_cross_review() {
  local -a choices round
  if [[ $PREFIX != -* ]]; then
    [[ $words[CURRENT-1] == -* ]] && { _default; return }
  elif [[ ' ${names} ' != *" $words[2] "* ]]; then
    round=('$0')
  fi
  choices=(\${(f)"$(SHELL=zsh cross-review --get-yargs-completions \\
    "\${(@)words[2,CURRENT-1]}" $round "$PREFIX[1]" 2>/dev/null)"})
  [[ $PREFIX == -* ]] || choices=(\${choices:#(-|'$0')*})
  _describe cross-review choices || _default
}
compdef _cross_review cross-review
`,
};

export function completionOf(commands: Command[]): Command {
  return defineCommand({
    command: 'completion [shell]',
    describe: 'Print the completion script for bash or zsh',
    builder: (yargs) => yargs.positional('shell', { type: 'string', describe: 'bash or zsh. Yours by default' }),
    async run({ shell = basename(process.env.SHELL ?? '') }): Promise<number> {
      if (shell !== 'bash' && shell !== 'zsh')
        throw new UsageError('Name the shell: cross-review completion bash, or zsh.');
      const names = commands.flatMap(({ command }) => /^[a-z-]+/.exec(String(command)) ?? []);
      await printText(scripts[shell]([...names, 'completion'].join(' ')));
      return 0;
    },
  });
}
