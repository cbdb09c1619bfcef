import { count } from '../../core/text.ts';
import { buildPatch, type Patch } from '../../patches/build.ts';
import { runChecks } from '../../patches/checks.ts';
import { loadGuards } from '../../patches/guards.ts';
import { BadPatch, type FilePatch, Guarded } from '../../patches/patch.ts';
import { type Bench, rewrite } from './bench.ts';
import { keep } from './deliver.ts';
import { note, type Patching, Stopped } from './patching.ts';

const mostAttempts = 2;

export interface Failure {
  summary: string;
  output?: string;
  /** The checks that failed. */
  commands?: string[];
}

export interface Settled {
  patch: Patch;
  /** The diff that became `patch`. */
  files: FilePatch[];
  /** Why each earlier attempt failed. */
  failed: string[];
}

export async function check(patching: Patching, tree: string, checks: string[]): Promise<Failure | undefined> {
  if (checks.length > 0) note(patching, `Running ${count(checks.length, 'check')} in a scratch checkout.`);
  const failures = await runChecks(patching.repository, tree, checks);
  if (failures.length === 0) return undefined;
  return {
    summary: failures.map(({ command, ending }) => `the check \`${command}\` failed with ${ending}`).join(', and '),
    output: failures.map(({ command, output }) => `$ ${command}\n${output}`).join('\n\n'),
    commands: failures.map(({ command }) => command),
  };
}

/** Tells a broken check from a bad patch. It costs a run, so it is asked only on giving up. */
async function failingBefore({ patching, tree }: Bench, { commands = [] }: Failure): Promise<string[]> {
  if (commands.length > 0) note(patching, 'Running what failed without the patch.');
  const failures = await runChecks(patching.repository, tree, commands);
  return failures.map(({ command }) => `\`${command}\` fails without the patch too.`);
}

/** The guards come first, since a check runs the patched code. */
async function attempt(
  bench: Bench,
  files: FilePatch[],
  checks: string[],
): Promise<{ patch?: Patch; failure?: Failure }> {
  const { patching, tree, workspace } = bench;
  const { repository, policy } = patching;
  let patch: Patch;
  try {
    patch = await buildPatch(repository, tree, files, workspace);
  } catch (error) {
    if (error instanceof Guarded) throw new Stopped(`Left for a person: the patch ${error.message}.`);
    if (error instanceof BadPatch) return { failure: { summary: `the patch does not apply: ${error.message}` } };
    throw error;
  }
  const reasons = await (await loadGuards(repository, tree, policy)).ofPatch(patch);
  if (reasons.length > 0) {
    throw new Stopped(
      `Left for a person: the patch ${reasons.join('; ')}. No check was run. ${keep(patching, patch).howTo}`,
    );
  }
  return { patch, failure: await check(patching, patch.tree, checks) };
}

/** Takes a diff to a patch that applies and passes the guards and `checks`. A failure goes back to the lead once. */
export async function settle(
  bench: Bench,
  first: FilePatch[],
  checks: string[],
  earlier: string[] = [],
): Promise<Settled> {
  const { patching } = bench;
  const failed = [...earlier];
  for (let files = first; ; ) {
    const { patch, failure } = await attempt(bench, files, checks);
    if (!failure) return { patch: patch as Patch, files, failed };
    const { summary, output = '' } = failure;
    failed.push(summary);
    const last = failed.length >= mostAttempts;
    if (!last) note(patching, `Back to the lead, since ${summary}.`);
    const next = last ? undefined : await rewrite(bench, files, `${summary}\n\n${output}`);
    if (!next) {
      if (output) await patching.show(output);
      const why = last ? 'Stopped after two failed attempts' : 'The lead gave no second patch';
      const howTo = patch ? [keep(patching, patch).howTo] : [];
      const before = await failingBefore(bench, failure);
      throw new Stopped([`${why}: ${summary}.`, ...before, 'Nothing was applied.', ...howTo].join(' '));
    }
    files = next;
  }
}
