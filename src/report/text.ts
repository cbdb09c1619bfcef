import picocolors from 'picocolors';
import type { Report, ReportedFinding } from '../core/report.ts';
import { opinionLine } from './finding-wording.ts';
import type { RenderContext } from './format.ts';
import { inert, inertLine } from './inert.ts';
import { laneTable } from './lane-table.ts';
import { findingLines, hang, type Page, paragraph, voteLines } from './text-finding.ts';
import { headline, laneRemarks, progressLines, sections, skippedLines, verdictLine, verdictWord } from './wording.ts';

/** Lines that belong together. A blank line parts two blocks. */
type Block = string[];

function rule(title: string, amount: number, { width, colors }: Page): string {
  const label = `${title} (${amount})`;
  return `${colors.bold(label)} ${colors.dim('─'.repeat(Math.max(0, width - label.length - 1)))}`;
}

function list(title: string, items: string[], page: Page, amount = items.length): Block {
  if (items.length === 0) return [];
  return [rule(title, amount, page), ...items.flatMap((item) => hang('- ', paragraph(item, page.width - 2), '  '))];
}

/** A person sees the first and the last line wrapped. In a pipe they stay whole, for `head` and `tail`. */
function edgeLine(text: string, { width, colors }: Page): string[] {
  return colors.isColorSupported ? paragraph(text, width) : [inert(text)];
}

function lanes(report: Report, { width, colors }: Page): Block {
  const table = laneTable(report, (cell) => inertLine(cell).replaceAll('|', '\\|'));
  const rows = table.split('\n').map((row, index) => {
    if (index < 2) return row && colors.dim(row);
    return report.lanes[index - 2]?.status === 'failed' ? colors.red(row) : row;
  });
  return [...rows, ...laneRemarks(report).flatMap((remark) => hang('', paragraph(remark, width - 2), '  '))].filter(
    Boolean,
  );
}

function verdict(report: Report, page: Page): Block {
  const { bold, green, red, yellow } = page.colors;
  const paint = report.override
    ? yellow
    : { clear: green, empty: green, blocked: red, inconclusive: yellow }[report.verdict];
  const word = verdictWord(report);
  const [first = '', ...rest] = edgeLine(verdictLine(report), page);
  return [first.replace(word, bold(paint(word))), ...rest];
}

function roundBlocks(report: Report, page: Page): Block[] {
  const { width, colors } = page;
  return [
    edgeLine(headline(report), page).map((line) => colors.bold(line)),
    report.handoff ? paragraph(report.handoff, width) : [],
    progressLines(report).flatMap((line) => paragraph(line, width)),
    ...sections(report).flatMap(({ title, findings }) => [
      [rule(title, findings.length, page)],
      ...findings.map((finding) => findingLines(finding, report.round, page)),
    ]),
    list('Skipped', skippedLines(report), page, report.skipped.length),
    list('Notes', report.notes, page),
    lanes(report, page),
    verdict(report, page),
  ];
}

function detailBlocks(finding: ReportedFinding, round: number, page: Page): Block[] {
  return [
    findingLines(finding, round, page, true),
    [rule('Votes', finding.votes.length, page)],
    ...finding.votes.map((vote) => voteLines(vote, page)),
    list('Opinions', finding.opinions.map(opinionLine), page),
  ];
}

export function renderText(report: Report, { width, color, detailed }: RenderContext): string {
  const page = { width, colors: picocolors.createColors(color) };
  const blocks = detailed
    ? report.findings.flatMap((finding) => detailBlocks(finding, report.round, page))
    : roundBlocks(report, page);
  const texts = blocks.filter((block) => block.length > 0).map((block) => block.join('\n'));
  return `${texts.join('\n\n')}\n`;
}
