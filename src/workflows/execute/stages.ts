import { gitSource } from '../../change/source.ts';
import { count, digest } from '../../core/text.ts';
import type { Patch } from '../../patches/build.ts';
import type { FilePatch } from '../../patches/patch.ts';
import { planGoal } from '../../patches/prompts.ts';
import { codeBlock, codeSpan } from '../../report/markdown-escape.ts';
import { maskText } from '../../secrets/scan.ts';
import { check, type Settled, settle } from '../fix/attempts.ts';
import { type Assignment, type Resumable, withBench, write } from '../fix/bench.ts';
import { deliver, keep } from '../fix/deliver.ts';
import { note, type Patching, Stopped, workTree } from '../fix/patching.ts';
import { namedFiles, relatedFiles, sessionsIn } from './plan.ts';
import type { StageResult } from './stage-files.ts';

const sides = ['before', 'after'] as const;
type Side = (typeof sides)[number];

export interface Planned {
  plan: string;
  named: string[];
  related: string[];
  sessions: Resumable;
}

/** Enough to tell whether a patch is in the work tree. */
export interface Footprint {
  /** The work tree before the patch. */
  before: string;
  /** A digest of each file without the patch and with it. */
  states: Record<'path' | Side, string>[];
}

export interface Developed extends Footprint, Omit<Planned, 'sessions'> {
  files: FilePatch[];
  failed: string[];
  howTo: string;
}

const list = (items: string[]): string => items.map((item) => `- ${codeSpan(item)}`).join('\n') || 'None.';
const stateOf = (text: string | null | undefined): string => (typeof text === 'string' ? digest(text) : 'absent');

function footprintOf({ from, edits }: Patch): Footprint {
  const states = edits.map(({ path, before, after }) => ({ path, before: stateOf(before), after: stateOf(after) }));
  return { before: from, states };
}

function assignmentOf({ plan, named, related }: Omit<Planned, 'sessions'>): Assignment {
  // A task that names no file is routed by the one most related to it.
  const files = named.length > 0 ? named : related.slice(0, 1);
  const places = files.map((file) => ({ file, line: null, endLine: null }));
  return { task: 'execute', goal: planGoal(plan), places, related };
}

function describe({ patch, failed }: Settled): string {
  return [...failed.map((why) => `An attempt failed: ${why}.`), codeBlock(patch.shown.trimEnd(), null)].join('\n\n');
}

const filesOf = ({ edits }: Patch): string => count(edits.length, 'file');

export async function gather(patching: Patching, written: string): Promise<StageResult<Planned>> {
  const { repository } = patching;
  const sessions = sessionsIn(written);
  const [plan, tree] = await Promise.all([maskText(written), workTree(patching)]);
  const named = namedFiles(plan, await gitSource(repository.git).paths(tree), repository.root);
  const related = await relatedFiles(repository, tree, plan, named);
  return {
    summary: `The plan names ${count(named.length, 'file')}, and a search found ${related.length} more.`,
    detail: [codeBlock(plan, null), '### Named files', list(named), '### Related files', list(related)].join('\n\n'),
    input: { plan, named, related, sessions },
  };
}

export async function develop(patching: Patching, { sessions, ...planned }: Planned): Promise<StageResult<Developed>> {
  const settled = await withBench(patching, assignmentOf(planned), async (bench) =>
    settle(bench, await write(bench, sessions), []),
  );
  const { patch, files, failed } = settled;
  return {
    summary: `A patch to ${filesOf(patch)} fits the code and passes the guards. It is not applied yet.`,
    detail: describe(settled),
    input: { ...planned, files, failed, ...footprintOf(patch), howTo: keep(patching, patch).howTo },
  };
}

/** Whether the patch's files in `tree` are all as it found them, or all as it leaves them. */
async function sideOf({ repository }: Patching, tree: string, { states }: Footprint): Promise<Side | undefined> {
  const texts = await gitSource(repository.git).read(states.map(({ path }) => `${tree}:${path}`));
  return sides.find((side) => states.every((state) => stateOf(texts.get(`${tree}:${state.path}`)) === state[side]));
}

/** A review of the code without the patch could be clear, and would end the run with nothing done. */
export async function refuseUndone(patching: Patching, applied: Footprint): Promise<void> {
  const changesText = applied.states.some(({ before, after }) => before !== after);
  if (changesText && (await sideOf(patching, await workTree(patching), applied)) === 'before') {
    throw new Stopped('The patch is no longer in the work tree. Delete 03-qa-report.md to apply it again.');
  }
}

export async function test(patching: Patching, developed: Developed): Promise<StageResult<Footprint>> {
  const { files, failed, before, states } = developed;
  const { checks } = patching.settings;
  const now = await workTree(patching);
  const passed = checks.length > 0 ? `It passes ${count(checks.length, 'check')}.` : 'No checks are configured.';
  const side = await sideOf(patching, now, developed);
  if (!side) {
    const why = "Nothing was applied, since the patch's files changed in the meantime";
    throw new Stopped(`${why}. Delete 02-dev-report.md for a new patch. ${developed.howTo}`);
  }
  if (side === 'after') {
    note(patching, 'The patch is in the work tree already.');
    const failure = await check(patching, now, checks);
    if (failure) {
      await patching.show(failure.output ?? '');
      throw new Stopped(`The patch is applied, but ${failure.summary}. Mend that first.`);
    }
    return {
      summary: `The patch was applied already. ${passed}`,
      detail: list(checks),
      input: { before, states },
    };
  }
  const settled = await withBench(patching, assignmentOf(developed), (bench) => settle(bench, files, checks, failed));
  await deliver(patching, settled.patch);
  return {
    summary: `The patch to ${filesOf(settled.patch)} is applied to the work tree. ${passed}`,
    detail: ['### Checks', list(checks), '### Patch', describe(settled)].join('\n\n'),
    input: footprintOf(settled.patch),
  };
}
