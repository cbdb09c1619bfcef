import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inheritedEnvironment } from '../backends/environment.ts';
import { maskText } from '../secrets/scan.ts';
import { gitAt, runGit } from '../system/git.ts';
import { runProgram } from '../system/process.ts';
import type { Repository } from '../system/repository.ts';
import { withScratch } from '../system/scratch.ts';
import { copyIgnored, moved } from './ignored.ts';
import { listTree, modes } from './trees.ts';

export interface CheckFailure {
  command: string;
  /** Such as "exit code 1". */
  ending: string;
  /** Masked, and cut in the middle if it is long. */
  output: string;
}

const minutesEach = 20;
const keptCharacters = 6000;

/** A writable repository of its own, with `tree` checked out and staged on top of the user's HEAD. */
async function fill(repository: Repository, tree: string, folder: string, index: string): Promise<void> {
  const { git, commonDir, objectFormat, head } = repository;
  // Through the user's repository, so that line endings and filters such as LFS are as in the work tree.
  const whole = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false'];
  const env = { GIT_INDEX_FILE: index };
  await git.text([...whole, 'read-tree', tree], { env });
  await git.text([...whole, 'checkout-index', '--all', `--prefix=${folder}/`], { env });

  await runGit(['init', '-q', '--template=', `--object-format=${objectFormat}`], { cwd: folder });
  writeFileSync(join(folder, '.git/objects/info/alternates'), `${join(commonDir, 'objects')}\n`);
  const own = gitAt(join(folder, '.git'), folder);
  if (head) await own.text(['update-ref', 'HEAD', head]);
  await own.text(['read-tree', tree]);

  const submodules = [...(await listTree(git, tree))].flatMap(([path, mode]) => (mode === modes.submodule ? path : []));
  await copyIgnored(repository, submodules, folder);
}

async function runCheck(command: string, root: string, folder: string): Promise<CheckFailure[]> {
  const env = inheritedEnvironment({ backend: 'command', model: '' });
  for (const name of ['PATH', 'VIRTUAL_ENV', 'PYTHONPATH', 'NODE_PATH']) env[name] &&= moved(env[name], root, folder);
  const signal = AbortSignal.timeout(minutesEach * 60_000);
  const result = await runProgram('/bin/sh', ['-c', `exec 2>&1\n${command}`], {
    cwd: folder,
    env: { ...env, PWD: folder, CROSS_REVIEW_WORK_TREE: root },
    signal,
  });
  if (result.exitCode === 0 && !signal.aborted) return [];
  const cause = result.exitCode === null ? (result.signal ?? result.startError) : `exit code ${result.exitCode}`;
  const text = await maskText((result.stdout + result.stderr).replaceAll(`${folder}/`, '').trim());
  const output =
    text.length > 2 * keptCharacters ? `${text.slice(0, keptCharacters)}\n…\n${text.slice(-keptCharacters)}` : text;
  return [{ command, ending: signal.aborted ? `no end after ${minutesEach} minutes` : `${cause}`, output }];
}

/** Runs every check on `tree` in a scratch checkout, and gives those that failed. */
export async function runChecks(repository: Repository, tree: string, checks: string[]): Promise<CheckFailure[]> {
  if (checks.length === 0) return [];
  return withScratch(async (scratch) => {
    const folder = join(scratch, 'checkout', basename(repository.root));
    mkdirSync(folder, { recursive: true });
    await fill(repository, tree, folder, join(scratch, 'index'));
    const failures: CheckFailure[] = [];
    for (const command of checks) failures.push(...(await runCheck(command, repository.root, folder)));
    return failures;
  });
}
