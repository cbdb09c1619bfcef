import { statSync } from 'node:fs';
import { parse } from 'node:path';
import { readOwnReport } from '../answers/own-report.ts';
import { readAnswer } from '../answers/read.ts';
import { sharePaths } from '../answers/shared-paths.ts';
import { loadConfig } from '../config/load.ts';
import { UnreadableAnswer, UsageError } from '../core/errors.ts';
import { joinReports } from '../core/join.ts';
import { type LaneReview, loneRound } from '../core/lone-round.ts';
import type { Report } from '../core/report.ts';
import { describeBlocking } from '../core/summary.ts';
import { count } from '../core/text.ts';
import { defaultQuorum } from '../core/verdict.ts';
import type { Claim } from '../core/vote.ts';
import { canonicalModel } from '../panel/models.ts';
import { maskClaim } from '../secrets/claims.ts';
import { maskText } from '../secrets/scan.ts';
import { readInput } from '../system/files.ts';
import { findRepository } from '../system/repository.ts';

interface Input {
  id: string;
  text: string;
}

/** A file that is named twice counts once, or it would agree with itself. */
function readInputs(files: readonly string[]): Input[] {
  const inputs = new Map<string, Input>();
  for (const file of new Set(files)) {
    const text = readInput(file);
    const stats = file === '-' ? undefined : statSync(file, { bigint: true });
    const key = stats?.isFile() ? `${stats.dev}:${stats.ino}` : file;
    if (!inputs.has(key)) inputs.set(key, { id: file === '-' ? 'stdin' : parse(file).name, text });
  }
  const names = new Set([...inputs.values()].map(({ id }) => id));
  const taken = new Set<string>();
  return [...inputs.values()].map(({ id: name, text }) => {
    let id = name;
    for (let n = 2; taken.has(id) || (id !== name && names.has(id)); n++) id = `${name}-${n}`;
    taken.add(id);
    return { id, text };
  });
}

async function readReview({ id, text }: Input): Promise<LaneReview | Report> {
  const lane = { id, model: id, seconds: 0, tokens: null, costUsd: null };
  try {
    const report = readOwnReport(text);
    if (report) return report;
    const { claims, checks, model = id } = await readAnswer(text);
    if (claims.length === 0 && checks.length > 0) throw new UnreadableAnswer('it has only checks, and is no review');
    return { lane: { ...lane, model, status: 'ok' }, claims: await Promise.all(claims.map(maskClaim)) };
  } catch (error) {
    if (!(error instanceof UnreadableAnswer)) throw error;
    const reason = await maskText(error.message);
    return { lane: { ...lane, status: 'failed', failure: 'unreadable', reason }, claims: [] };
  }
}

function nextStep({ verdict, findings, lanes, quorum, panel }: Omit<Report, 'next'>): string {
  const read = lanes.filter(({ id, status }) => status === 'ok' && (panel?.lanes.includes(id) ?? true)).length;
  if (verdict === 'blocked') return `Fix ${describeBlocking(findings)}.`;
  if (verdict === 'empty') return 'There is nothing to do.';
  if (verdict === 'clear')
    return panel ? 'A quorum has read the change.' : 'Run cross-review to review the change itself.';
  if (read >= quorum) return 'Only one model could be read. Add a readable review by another.';
  return `The quorum is ${count(quorum, 'review')} and ${read} could be read. Add or mend ${quorum - read}.`;
}

/** Merges reviews that already exist: one lane a file, or the lanes that one of this tool's own reports holds. */
export async function aggregateFiles(files: readonly string[], configFile: string | undefined): Promise<Report> {
  if (files.length === 0) throw new UsageError('Name the reviews to merge: cross-review aggregate FILE...');
  const inputs = readInputs(files);
  const { settings, notes } = await loadConfig(await findRepository(), configFile);
  const read = await Promise.all(inputs.map(readReview));
  const [reports, written] = [read.filter((each) => 'verdict' in each), read.filter((each) => 'claims' in each)];
  const claims = sharePaths(
    written.map((review) => review.claims),
    process.cwd(),
  );
  // Two names for one model are one voice.
  const names = new Map(
    written
      .map(({ lane }) => lane.model)
      .sort()
      .map((name) => [canonicalModel(name), name]),
  );
  const reviews = written.map(({ lane }, n) => ({
    lane: { ...lane, model: names.get(canonicalModel(lane.model)) ?? lane.model },
    claims: claims[n] as Claim[],
  }));
  if (inputs.length < files.length) notes.push('A file that was named more than once counts once.');
  const framing = {
    description: count(inputs.length, 'saved review'),
    quorum: {
      lanes: settings.quorum ?? defaultQuorum(inputs.length),
      panelModels: new Set(reviews.map(({ lane }) => lane.model)).size,
    },
    gate: settings.gate,
    notes,
  };
  const merged = reports.length > 0 ? joinReports(reports, reviews, framing) : loneRound(reviews, framing);
  return { ...merged, next: nextStep(merged) };
}
