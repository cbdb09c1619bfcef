import type { HookName } from '../../hooks/script.ts';
import { readInput } from '../../system/files.ts';
import { openRepository } from '../../system/repository.ts';

/** Does a hook's work, given git's arguments and stdin. Returns the lines of a refusal, or none. */
export async function runHook(name: HookName, args: string[], file: string | undefined): Promise<string[]> {
  const input = name === 'post-commit' ? '' : readInput('-');
  if (name === 'reference-transaction' && !(args[0] === 'prepared' && / ORIG_HEAD$/m.test(input))) return [];
  const repository = await openRepository();
  const context = { repository, config: file ?? repository.config.get('crossreview.config') };
  if (name === 'reference-transaction') return (await import('./merge.ts')).guardMerge(context);
  if (name === 'pre-push') return (await import('./push.ts')).guardPush(context, args[0] ?? '', input);
  await (await import('./commit.ts')).reviewCommits(context, args[0]);
  return [];
}
