import { normalize, relative } from 'node:path';
import { readPlanAnswer } from '../answers/plan.ts';
import { answerSchema } from '../answers/schema.ts';
import { loadConfig } from '../config/load.ts';
import type { ChangedFile } from '../core/diff.ts';
import { UsageError } from '../core/errors.ts';
import type { Progress } from '../core/events.ts';
import { hasQuorum, loneRound } from '../core/lone-round.ts';
import { type Plan, parsePlan, requirementNames } from '../core/plan.ts';
import type { Report, ReportedLane } from '../core/report.ts';
import { describeBlocking } from '../core/summary.ts';
import { count } from '../core/text.ts';
import type { Claim } from '../core/vote.ts';
import { choosePanel, recipientsOf } from '../panel/choose.ts';
import { canonicalModel } from '../panel/models.ts';
import { reportedLane } from '../panel/reported-lane.ts';
import { runJobs } from '../panel/run.ts';
import { planPrompt } from '../prompt/plan.ts';
import { maskClaim } from '../secrets/claims.ts';
import { maskSecrets } from '../secrets/scan.ts';
import { fileOrText } from '../system/file-or-text.ts';
import { readInput } from '../system/files.ts';
import { findRepository, type Repository } from '../system/repository.ts';

export interface PlanRequest {
  /** A file, `-` for stdin, or the text itself. */
  requirement: string;
  plan: string;
  config?: string;
  focus?: string;
  lanes?: string[];
  /** In seconds. */
  timeout?: number;
}

function checkFits(text: string, promptBytes: number): void {
  if (Buffer.byteLength(text) <= promptBytes) return;
  const limit = `${Math.floor(promptBytes / 1000)} kB`;
  throw new UsageError(`The request and the plan do not fit in this panel's prompt of ${limit}. Review them in parts.`);
}

async function masked(text: string, what: string, notes: string[]): Promise<string> {
  if (text.trim() === '') throw new UsageError(`The ${what} is empty. Give cross-review plan REQUIREMENT PLAN.`);
  if (text.includes('\0')) throw new UsageError(`The ${what} is not UTF-8 text. Save it as Markdown or plain text.`);
  const safe = await maskSecrets(text.replace(/\r\n?/g, '\n').trimEnd());
  if (safe.secrets.length > 0) notes.push(`Masked ${count(safe.secrets.length, 'key')} in the ${what} before sending.`);
  return safe.text;
}

/** From the repository's root where there is one, as the formats for CI need. */
function reportedPath(file: string, repository: Repository | null): string {
  if (file === '-') return 'stdin';
  const inside = repository && relative(repository.root, file);
  return inside && !inside.startsWith('../') ? inside : normalize(file);
}

/** The plan as a new file, for the format that shows findings beside their lines. */
function asNewFile({ path, lines }: Plan): ChangedFile {
  const hunk = { id: path, oldStart: 1, newStart: 1, heading: '', lines: lines.map((line) => `+${line}`) };
  return { path, oldPath: path, status: 'added', oldMode: '', mode: '100644', oldBlob: '', blob: '', hunks: [hunk] };
}

function nextStep({ verdict, findings }: Pick<Report, 'verdict' | 'findings'>): string {
  if (verdict === 'blocked') return `Revise the plan for ${describeBlocking(findings)}, then review it again.`;
  if (verdict === 'clear') return 'Build it, then run cross-review on the change.';
  return 'Run it again with enough lanes, on two models; cross-review doctor checks them.';
}

/** Asks every lane what a plan leaves out. Nothing is stored. */
export async function reviewPlan(
  request: PlanRequest,
  progress: Progress,
): Promise<{ report: Report; file: ChangedFile }> {
  if (request.requirement === '-' && request.plan === '-') {
    throw new UsageError('The request and the plan cannot both come from stdin. Name a file for one.');
  }
  const [askedFor, written] = [fileOrText(request.requirement), readInput(request.plan)];
  const repository = await findRepository();
  const { settings, rubrics, notes } = await loadConfig(repository, request.config);
  const panel = await choosePanel(settings, request.lanes);
  checkFits(askedFor + written, panel.promptBytes);

  const wanted = await masked(askedFor, 'request', notes);
  const plan = parsePlan(reportedPath(request.plan, repository), await masked(written, 'plan', notes));
  if (plan.requirements.size === 0) notes.push('The plan has no lines that begin R1, R2 and so on. It was read whole.');
  const focus = (await maskSecrets([settings.focus, request.focus].filter(Boolean).join('\n'))).text;
  const prompt = planPrompt(wanted, plan, { rubric: rubrics.plan, focus, language: settings.language });
  checkFits(prompt, panel.promptBytes);

  const description = `the plan in ${plan.path} (${count(plan.requirements.size, 'requirement')})`;
  const lanes = panel.selected.map(({ id, model }) => ({ id, model: canonicalModel(model) }));
  const providers = await recipientsOf(panel.selected, panel.lanes);
  progress.emit({ type: 'start', round: 1, description, shards: 1, lanes, providers });
  const read = async (text: string): Promise<Claim[]> => Promise.all((await readPlanAnswer(text, plan)).map(maskClaim));
  const quorum = { lanes: panel.quorum, panelModels: panel.models };
  const finished: ReportedLane[] = [];
  const outcomes = await runJobs(
    panel.selected.map((lane) => ({ lane, task: 'plan', shard: 1, prompt: () => prompt, schema: answerSchema, read })),
    {
      standIns: panel.lanes,
      concurrency: settings.concurrency,
      workspace: null,
      progress,
      timeoutSeconds: request.timeout,
      onOutcome: (outcome) => void finished.push(reportedLane(outcome)),
      hasQuorum: () => hasQuorum(finished, quorum),
    },
  );
  const reviews = outcomes.map((outcome) => ({ lane: reportedLane(outcome), claims: outcome.ok ? outcome.value : [] }));
  const round = loneRound(reviews, { description, quorum, gate: settings.gate, notes, placeNames: requirementNames });
  return { report: { ...round, next: nextStep(round) }, file: asNewFile(plan) };
}
