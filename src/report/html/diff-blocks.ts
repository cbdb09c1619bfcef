// Cuts the diff into blocks and chooses which to show and to colour, so that any diff makes a page that opens.
import { type ChangedFile, type NumberedLine, numberedLines } from '../../core/diff.ts';
import type { ReportedFinding } from '../../core/report.ts';
import { shorten } from '../../core/text.ts';

const limits = { blockLines: 100, lineLength: 400, shownLines: 10_000 };

/** In characters. Colouring is the slowest step, so it gets the time that the findings leave. */
function colorBudget(findings: number): number {
  return Math.max(20_000, 120_000 - 100 * findings);
}

export interface Row extends NumberedLine {
  /** The number that a finding would cite, or null for a line that was taken out of a file that remains. */
  cited: number | null;
  findings: ReportedFinding[];
}

export interface Block {
  /** Only the first block of a hunk has one. */
  heading: string | undefined;
  rows: Row[];
  shown: boolean;
  colored: boolean;
}

export interface FileBlocks {
  file: ChangedFile;
  blocks: Block[];
}

function blocksOf(file: ChangedFile): Block[] {
  return file.hunks.flatMap((hunk) => {
    const rows = numberedLines(hunk).map(({ sign, text, oldLine, newLine }): Row => {
      const cited = file.status === 'deleted' ? oldLine : sign === '-' ? null : newLine;
      return { sign, oldLine, newLine, text: shorten(text.replace(/\r$/, ''), limits.lineLength), cited, findings: [] };
    });
    return Array.from({ length: Math.ceil(rows.length / limits.blockLines) }, (_, index) => ({
      heading: index === 0 ? hunk.heading : undefined,
      rows: rows.slice(index * limits.blockLines, (index + 1) * limits.blockLines),
      shown: false,
      colored: false,
    }));
  });
}

/** Puts the finding on the first of its lines that the diff has, and returns that block. */
function pin(finding: ReportedFinding, blocks: Block[]): Block[] {
  const { line, endLine, status } = finding;
  // The lines of a fixed finding are those of an earlier round.
  if (line === null || status === 'fixed') return [];
  const reaches = ({ cited }: Row): boolean => cited !== null && cited >= line;
  const block = blocks.find(({ rows }) => (rows.findLast(({ cited }) => cited !== null)?.cited ?? 0) >= line);
  const row = block?.rows.find(reaches);
  if (!block || !row || (row.cited as number) > (endLine ?? line)) return [];
  row.findings.push(finding);
  return [block];
}

/** Blocks with a finding are served first, in the order of the fix list. */
export function layOutDiff(files: ChangedFile[], findings: ReportedFinding[]): FileBlocks[] {
  const layout = files.map((file) => ({ file, blocks: blocksOf(file) }));
  const byPath = new Map<string | null, Block[]>(layout.map(({ file, blocks }) => [file.path, blocks]));
  const pinned = findings.flatMap((finding) => pin(finding, byPath.get(finding.file) ?? []));
  let [lines, characters] = [0, 0];
  for (const block of new Set([...pinned, ...layout.flatMap(({ blocks }) => blocks)])) {
    lines += block.rows.length;
    if (lines > limits.shownLines) break;
    characters += block.rows.reduce((sum, row) => sum + row.text.length, 0);
    block.shown = true;
    block.colored = characters <= colorBudget(findings.length);
  }
  return layout;
}
