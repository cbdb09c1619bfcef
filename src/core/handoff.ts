import type { Report } from './report.ts';
import { count, oneLine, shorten } from './text.ts';
import { describePlace } from './vote.ts';

/** Keeps quoted words from ending the sentence that they are in. */
function clause(text: string): string {
  return shorten(oneLine(text), 100)
    .replace(/[.!?]+$/, '')
    .replace(/[.!?]+ /g, '; ');
}

/** Three sentences: the goal, the progress and the next step. */
export function handoffOf({ round, verdict, findings, next, coverage }: Report, goal: string, name: string): string {
  const blocking = findings.filter((finding) => finding.blocking);
  const places = blocking.slice(0, 3).map((finding) => `${finding.id} at ${describePlace(finding)}`);
  const amount = (status: string): number => findings.filter((finding) => finding.status === status).length;
  const state =
    blocking.length > 0
      ? `${blocking.length} still blocking (${places.join(', ')}${blocking.length > 3 ? ' and more' : ''})`
      : verdict === 'inconclusive'
        ? `${coverage?.covered} of ${count(coverage?.hunks ?? 0, 'hunk')} covered`
        : 'nothing blocking';
  return [
    goal
      ? `The goal of ${name} is "${clause(goal)}".`
      : `The work on ${name} is not committed yet, so no message states its goal.`,
    `After ${count(round, 'round')}: ${amount('fixed')} fixed, ${amount('refused')} refused, ${state}.`,
    `${next.replace(/\.$/, '')}.`,
  ].join(' ');
}
