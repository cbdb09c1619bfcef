// What the formats say about one finding, as plain sentences.
import type { Opinion, ReportedFinding, ReportedVote, Signature } from '../core/report.ts';
import { modelsOf } from '../core/severity.ts';
import { count, oneLine, shorten } from '../core/text.ts';

/** A label of at most eight letters, and its text. */
export type Field = [label: string, text: string];

export function signed({ by, at }: Signature): string {
  return `by ${by} on ${at.slice(0, 10)}`;
}

function given(fields: [string, string | false | undefined][]): Field[] {
  return fields.filter((field): field is Field => typeof field[1] === 'string' && field[1].trim() !== '');
}

/** Short facts that go beside the place. */
export function tags({ severity, baseSeverity, category, firstRound }: ReportedFinding, round: number): string[] {
  const age = firstRound < round ? `since round ${firstRound}` : round > 1 && 'new';
  const all = [severity !== baseSeverity && `bumped from ${baseSeverity}`, oneLine(category), age];
  return all.filter((tag): tag is string => Boolean(tag));
}

export function raisedBy({ votes, opinions, consensus }: ReportedFinding): string {
  const lanes = new Set(votes.map((vote) => vote.lane));
  const models = modelsOf(votes);
  const agreeing = opinions.filter(({ status, model }) => status === 'present' && !models.has(model));
  const confirmed = consensus ? [] : [...new Set(agreeing.map((opinion) => opinion.lane))];
  const voices = models.size === 1 ? [...models].join() : count(models.size, 'model');
  const raised = `${[...lanes].join(', ')}${lanes.has(voices) ? '' : ` (${voices})`}`;
  return confirmed.length > 0 ? `${raised}, confirmed by ${confirmed.join(', ')}` : raised;
}

export function explanation({ detail, fix }: Pick<ReportedFinding, 'detail' | 'fix'>): Field[] {
  return given([
    ['Why', detail],
    ['Fix', fix],
  ]);
}

/** What became of the finding, and who decided so. */
export function decisions({ status, dispute, refusal, escalation, fixedRound, remark }: ReportedFinding): Field[] {
  const disputers = dispute?.by.length ? `by ${dispute.by.join(', ')}: ` : '';
  const refused = status === 'refused' ? refusal : undefined;
  return given([
    ['Disputed', status === 'disputed' && dispute && `${disputers}${dispute.reason}`],
    ['Refused', refused && `as ${refused.reason} ${signed(refused)}: ${refused.note}`],
    ['Evidence', refused?.evidence],
    ['Fixed', status === 'fixed' && fixedRound !== undefined && `in round ${fixedRound}`],
    ['Note', escalation && `Escalated ${signed(escalation)}: ${escalation.note}`],
    ['Note', remark],
  ]);
}

/** What is settled takes little room, unless the reader asked for it. */
export function fields(finding: ReportedFinding, detailed = false): Field[] {
  return [...(detailed || finding.status === 'open' ? explanation(finding) : []), ...decisions(finding)];
}

export function voteHeading({ lane, model, round }: ReportedVote | Opinion): string {
  return `${lane}${model === lane ? '' : ` (${model})`}, round ${round}`;
}

export function voteFields(vote: ReportedVote): Field[] {
  return [...given([['Quote', vote.quote]]), ...explanation(vote), ...given([['Joined', vote.joinedBecause]])];
}

export function opinionLine(opinion: Opinion): string {
  return `${voteHeading(opinion)}: ${opinion.status}${opinion.reason && `. ${opinion.reason}`}`;
}

/** The first lines of the finding's code, without their common indent. */
export function codeLines({ code, status, blocking }: ReportedFinding, detailed = false): string[] {
  if (code.trim() === '' || (status !== 'open' && !detailed)) return [];
  const all = code.trimEnd().replaceAll('\t', '  ').split(/\r?\n/);
  const lines = all.slice(0, detailed ? undefined : blocking ? 6 : 2);
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/[^ ]/)));
  return lines.map((line) => shorten(line.slice(indent).trimEnd(), 240));
}
