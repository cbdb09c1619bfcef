import { type Command, defineCommand } from './command.ts';
import { printText } from './output.ts';

export const init: Command = defineCommand({
  command: 'init',
  describe: 'Write a starting config, with a schema for editors',
  builder: (yargs) =>
    yargs.option('user', { type: 'boolean', describe: "Write your own config, not the repository's" }),
  async run({ user }) {
    const { initRepository, initUser } = await import('../workflows/init.ts');
    const lines = user ? initUser() : await initRepository();
    await printText(`${lines.join('\n')}\n`);
    return 0;
  },
});
