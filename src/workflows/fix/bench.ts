import { readLines } from '../../change/source.ts';
import type { Place } from '../../core/vote.ts';
import { recipientsOf } from '../../panel/choose.ts';
import { describeFailure } from '../../panel/failures.ts';
import { type Job, type Outcome, runJobs } from '../../panel/run.ts';
import { type Domain, domainsOf, mergeDrafts } from '../../patches/domains.ts';
import type { FilePatch } from '../../patches/patch.ts';
import { codeSection, draftPrompt, refinePrompt } from '../../patches/prompts.ts';
import { readPatch } from '../../patches/read.ts';
import { sections } from '../../prompt/fence.ts';
import { maskText } from '../../secrets/scan.ts';
import { prepareWorkspace } from '../round/workspace.ts';
import { openSession } from '../session/index.ts';
import { findTarget } from '../session/target.ts';
import { note, type Patching, Stopped } from './patching.ts';
import { chooseWriters, type Writers } from './writers.ts';

export interface Assignment {
  task: 'fix' | 'execute';
  /** What to do, as the models are told. */
  goal: string;
  /** The files to change, which decide who writes. */
  places: Place[];
  /** Further files to show. */
  related?: string[];
}

/** Where one patch is made: a snapshot, and what the models see of it. */
export interface Bench {
  patching: Patching;
  task: Assignment['task'];
  writers: Writers;
  tree: string;
  workspace: string | null;
  brief: string;
  domains: Domain[];
}

/** A session to continue, by backend. */
export type Resumable = Record<string, string>;

export async function withBench<T>(
  patching: Patching,
  assignment: Assignment,
  use: (bench: Bench) => Promise<T>,
): Promise<T> {
  const { round, settings } = patching;
  const { task, goal, places, related = [] } = assignment;
  const writers = await chooseWriters(settings);
  const session = await openSession(await findTarget(round, false), round);
  const { tree } = session.change.snapshot;
  const paths = places.flatMap(({ file }) => file || []);
  const files = await readLines(session.masked, tree, [...paths, ...related]);
  const brief = sections(goal.trim(), codeSection(files, places));
  return prepareWorkspace(session)((workspace) =>
    use({ patching, task, writers, tree, workspace, brief, domains: domainsOf(paths) }),
  );
}

function jobFor({ task, writers }: Bench, role: keyof Writers, prompt: string, resume?: string): Job<FilePatch[]> {
  const lane = { ...writers[role], id: role };
  return { lane, task, shard: 1, prompt: () => maskText(prompt), read: readPatch, options: { resume } };
}

function run({ patching, workspace }: Bench, jobs: Job<FilePatch[]>[]): Promise<Outcome<FilePatch[]>[]> {
  const { settings, progress, timeout: timeoutSeconds } = patching;
  return runJobs(jobs, { standIns: [], concurrency: settings.concurrency, workspace, progress, timeoutSeconds });
}

async function askWriters(bench: Bench, resumable: Resumable): Promise<Outcome<FilePatch[]>[]> {
  const { patching, writers, brief, domains } = bench;
  const backends: string[] = domains.map((domain) => writers[domain].backend);
  for (const [backend, id] of Object.entries(resumable)) {
    if (!backends.includes(backend)) note(patching, `Session ${id} is not resumed: ${backend} writes none of this.`);
  }
  const jobs = domains.map((domain, n) => {
    const { backend } = writers[domain];
    // Two writers cannot both continue one session.
    const resume = backends.indexOf(backend) === n ? resumable[backend] : undefined;
    return jobFor(bench, domain, draftPrompt(brief, domain, domains.length > 1), resume);
  });
  const outcomes = await run(bench, jobs);
  for (const [n, { ok, job }] of outcomes.entries()) {
    if (ok || !job.options?.resume) continue;
    note(patching, `Session ${job.options.resume} gave no draft, so the ${job.lane.id} writer starts afresh.`);
    outcomes.splice(n, 1, ...(await run(bench, [{ ...job, options: {} }])));
  }
  return outcomes;
}

/** Each domain's writer drafts, in parallel, and the lead refines what they wrote. */
export async function write(bench: Bench, resumable: Resumable = {}): Promise<FilePatch[]> {
  const { patching, writers, brief, domains } = bench;
  const recipients = await recipientsOf([...domains, 'lead' as const].map((id) => ({ ...writers[id], id })));
  note(patching, `Sending the code to ${recipients.join(', ')} for a patch.`);
  const outcomes = await askWriters(bench, resumable);
  const drafts = outcomes.flatMap((each) => (each.ok ? { domain: each.job.lane.id as Domain, files: each.value } : []));
  const failures = outcomes.flatMap((each) => (each.ok ? [] : `${each.job.lane.id}: ${describeFailure(each.failure)}`));
  if (drafts.length === 0) throw new Stopped(`No writer gave a patch (${failures.join('; ')}).`);

  const draft = mergeDrafts(drafts);
  const [refined] = await run(bench, [jobFor(bench, 'lead', refinePrompt(brief, draft))]);
  if (refined?.ok) return refined.value;
  if (failures.length > 0) throw new Stopped(`Neither the lead nor a writer gave a patch (${failures.join('; ')}).`);
  note(patching, 'The lead gave no patch, so the draft goes on unrefined.');
  return draft;
}

/** Gives a failure back to the lead. Nothing if the lead has no answer. */
export async function rewrite(bench: Bench, files: FilePatch[], failure: string): Promise<FilePatch[] | undefined> {
  const [outcome] = await run(bench, [jobFor(bench, 'lead', refinePrompt(bench.brief, files, failure))]);
  return outcome?.ok ? outcome.value : undefined;
}
