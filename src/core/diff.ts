export interface Hunk {
  /** From the path, the mode and the exact text: whitespace counts, line numbers do not. */
  id: string;
  /** The first line on each side. A side with no lines gives the line that would come next. */
  oldStart: number;
  newStart: number;
  /** The enclosing function, as git names it after the `@@`. */
  heading: string;
  /** Each starts with `+`, `-` or a space. A change of name or mode alone is one hunk with no lines. */
  lines: string[];
}

export interface ChangedFile {
  path: string;
  oldPath: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  oldMode: string;
  mode: string;
  /** Object ids, empty where the side does not exist or the diff came from a file. */
  oldBlob: string;
  blob: string;
  hunks: Hunk[];
}

export interface Skipped {
  file: string;
  reason: string;
}

export interface NumberedLine {
  sign: '+' | '-' | ' ';
  text: string;
  /** On the side where the line does not exist, the number of the line that comes next. */
  oldLine: number;
  newLine: number;
}

export function numberedLines(hunk: Hunk): NumberedLine[] {
  let { oldStart: oldLine, newStart: newLine } = hunk;
  return hunk.lines.map((line) => {
    const sign = line[0] as NumberedLine['sign'];
    const numbered = { sign, text: line.slice(1), oldLine, newLine };
    if (sign !== '+') oldLine += 1;
    if (sign !== '-') newLine += 1;
    return numbered;
  });
}
