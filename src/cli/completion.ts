import { basename } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { type Command, defineCommand } from './command.ts';
import { printText } from './output.ts';

// yargs gives the words, in the form for the shell that SHELL names. Its own bash script needs bash 4; macOS has 3.2.
const scripts = {
  bash: `_cross_review() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    [[ $word == "$2"* && $word != '$0' ]] && COMPREPLY+=("$word")
  done < <(SHELL=bash ZSH_NAME= cross-review --get-yargs-completions "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o bashdefault -o default -F _cross_review cross-review
`,
  zsh: `_cross_review() {
  local -a choices
  choices=(\${(f)"$(SHELL=zsh cross-review --get-yargs-completions "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  choices=(\${choices:#'$0:'*})
  _describe cross-review choices || _default
}
compdef _cross_review cross-review
`,
};

export const completion: Command = defineCommand({
  command: 'completion [shell]',
  describe: 'Print the completion script for bash or zsh',
  builder: (yargs) => yargs.positional('shell', { type: 'string', describe: 'bash or zsh. Yours by default' }),
  async run({ shell = basename(process.env.SHELL ?? '') }): Promise<number> {
    if (shell !== 'bash' && shell !== 'zsh')
      throw new UsageError('Name the shell: cross-review completion bash, or zsh.');
    await printText(scripts[shell]);
    return 0;
  },
});
