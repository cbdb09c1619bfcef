import yargs from 'yargs';
import { messageOf, UsageError } from '../core/errors.ts';
import { inert } from '../report/inert.ts';
import { version } from '../system/package.ts';
import { action } from './action.ts';
import { aggregate } from './aggregate.ts';
import { chain } from './chain.ts';
import { textOption } from './command.ts';
import { completionOf } from './completion.ts';
import { escalate, refuse, reopen } from './decide.ts';
import { demo } from './demo.ts';
import { doctor } from './doctor.ts';
import { execute } from './execute.ts';
import { fix } from './fix.ts';
import { gate } from './gate.ts';
import { hook } from './hook.ts';
import { init } from './init.ts';
import { plan } from './plan.ts';
import { review } from './review.ts';
import { show } from './show.ts';
import { skill } from './skill.ts';
import { status } from './status.ts';

const commands = [
  review,
  status,
  show,
  refuse,
  escalate,
  reopen,
  gate,
  hook,
  aggregate,
  fix,
  plan,
  execute,
  chain,
  doctor,
  init,
  demo,
  skill,
  action,
];

async function main(): Promise<void> {
  await yargs(process.argv.slice(2))
    .scriptName('cross-review')
    .version(version)
    .option('config', textOption('A config file, read after the others'))
    .parserConfiguration({ 'populate--': true, 'parse-positional-numbers': false, 'dot-notation': false })
    .command([...commands, completionOf(commands)])
    .strict()
    .exitProcess(false)
    .fail((message, error) => {
      throw message ? new UsageError(`${message} (see cross-review --help)`) : error;
    })
    .parseAsync();
}

main().catch((error: unknown) => {
  process.stderr.write(`cross-review: ${inert(messageOf(error))}\n`);
  process.exitCode = 2;
});
