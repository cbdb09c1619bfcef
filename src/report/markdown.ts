import type { Report, ReportedFinding, ReportedVote } from '../core/report.ts';
import { describePlace } from '../core/vote.ts';
import {
  codeLines,
  type Field,
  fields,
  opinionLine,
  raisedBy,
  tags,
  voteFields,
  voteHeading,
} from './finding-wording.ts';
import type { RenderContext } from './format.ts';
import { laneTable } from './lane-table.ts';
import { codeBlock, codeSpan, escapeBlock, escapeCell, escapeMarkdown } from './markdown-escape.ts';
import { headline, laneRemarks, progressLines, sections, skippedLines, verdictFacts, verdictWord } from './wording.ts';

function join(blocks: (string | false | undefined)[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

function labelled([label, text]: Field): string {
  return escapeBlock(text, `**${label}:**`);
}

function bullets(items: string[]): string {
  return items.map((item) => `- ${escapeMarkdown(item)}`).join('\n');
}

function list(title: string, items: string[], amount = items.length): string {
  return amount > 0 ? `### ${title} (${amount})\n\n${bullets(items)}` : '';
}

/** One finding, as in the fix list. It also stands alone, as a comment on a pull request. */
export function findingMarkdown(finding: ReportedFinding, round: number, detailed = false): string {
  const facts = [...tags(finding, round), `by ${raisedBy(finding)}`].join(' · ');
  const code = codeLines(finding, detailed).join('\n');
  return join([
    `#### ${finding.severity} ${codeSpan(finding.id)} ${escapeMarkdown(finding.title)}`,
    `${codeSpan(describePlace(finding))} · ${escapeMarkdown(facts)}`,
    code && codeBlock(code, finding.file),
    ...fields(finding, detailed).map(labelled),
  ]);
}

function voteMarkdown(vote: ReportedVote): string {
  return join([
    `#### ${vote.severity} ${escapeMarkdown(vote.title)}`,
    `${codeSpan(describePlace(vote))} · by ${escapeMarkdown(voteHeading(vote))}`,
    ...voteFields(vote).map(labelled),
  ]);
}

function detailMarkdown(finding: ReportedFinding, round: number): string {
  return join([
    findingMarkdown(finding, round, true),
    `### Votes (${finding.votes.length})`,
    ...finding.votes.map(voteMarkdown),
    list('Opinions', finding.opinions.map(opinionLine)),
  ]);
}

export function verdictMarkdown(report: Report): string {
  return `**${verdictWord(report)}:** ${escapeMarkdown(verdictFacts(report))} ${escapeMarkdown(report.next)}`;
}

function roundMarkdown(report: Report): string {
  const table = laneTable(report, (cell) => (cell === '-' ? cell : escapeCell(cell)));
  return join([
    `## ${escapeMarkdown(headline(report))}`,
    report.handoff && escapeBlock(report.handoff),
    escapeBlock(progressLines(report).join('\n')),
    ...sections(report).flatMap(({ title, findings }) => [
      `### ${title} (${findings.length})`,
      ...findings.map((finding) => findingMarkdown(finding, report.round)),
    ]),
    list('Skipped', skippedLines(report), report.skipped.length),
    list('Notes', report.notes),
    table && `### Lanes\n\n${table}`,
    bullets(laneRemarks(report)),
    verdictMarkdown(report),
  ]);
}

export function renderMarkdown(report: Report, { detailed }: Pick<RenderContext, 'detailed'> = {}): string {
  const details = detailed && join(report.findings.map((finding) => detailMarkdown(finding, report.round)));
  return `${details || roundMarkdown(report)}\n`;
}
