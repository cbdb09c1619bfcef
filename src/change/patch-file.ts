import { type ChangedFile, numberedLines } from '../core/diff.ts';
import { UsageError } from '../core/errors.ts';
import { looksLikeSource } from './binary.ts';
import { type FileHeader, withHunks } from './hunks.ts';
import type { SkipReason } from './skip.ts';
import { checkSize, type FileDiff } from './tree-diff.ts';

interface Section {
  /** The header's lines by their first words, such as `rename from` or `+++`. */
  fields: Map<string, string>;
  body: string[];
}

const headerField =
  /^(diff --git|---|\+\+\+|(?:rename|copy) (?:from|to)|(?:old|new|new file|deleted file) mode|Binary files|GIT binary) (.*)$/s;
const hunkHeader = /^@@ -\d{1,7}(?:,(\d+))? \+\d{1,7}(?:,(\d+))? @@/;
const escapes: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Counts each hunk off against its header, so that a short one is an error and swallows nothing. */
function splitSections(lines: string[], name: string): Section[] {
  const sections: Section[] = [];
  const broken = (n: number, problem: string): UsageError =>
    new UsageError(`${name}, line ${n + 1}: ${problem}. Make the patch again with git diff.`);
  let inMessage = true;
  for (let n = 0; n < lines.length; n += 1) {
    const line = lines[n] as string;
    const section = sections.at(-1);
    const [, key, value = ''] = headerField.exec(line) ?? [];
    if (line.startsWith('@@@')) throw broken(n, 'a combined diff of a merge cannot be reviewed');
    if (key) {
      const ended =
        !section || section.body.length > 0 || section.fields.has('Binary files') || section.fields.has(key);
      const starts = ended || key === 'diff --git';
      // A commit message may have a line that looks like a header, but not two that belong together.
      inMessage &&= starts || !(section.fields.has('diff --git') || key === '+++');
      if (starts) sections.push({ fields: new Map(), body: [] });
      sections.at(-1)?.fields.set(key, value);
    } else if (line.startsWith('@@ -')) {
      const counts = hunkHeader.exec(line);
      if (!counts || !section?.fields.has('+++')) throw broken(n, 'this hunk has no valid header or file name');
      let [before, after] = [Number(counts[1] ?? 1), Number(counts[2] ?? 1)];
      inMessage = false;
      section.body.push(line);
      while (before > 0 || after > 0 || lines[n + 1]?.startsWith('\\')) {
        const sign = lines[++n] === undefined ? 'end' : (lines[n]?.[0] ?? ' ');
        if (sign === ' ' || sign === '-') before -= 1;
        if (sign === ' ' || sign === '+') after -= 1;
        if (!' +-\\'.includes(sign) || before < 0 || after < 0)
          throw broken(n, 'the hunk is not as long as its header says');
        section.body.push(lines[n] as string);
      }
    } else if (/^(-- ?$|From \w{40}|commit \w{7})/.test(line)) inMessage = true;
    else if (!inMessage && /^[+-]/.test(line)) throw broken(n, 'a changed line lies outside every hunk');
  }
  return sections;
}

/** A file's name without git's quoting, or the time that diff -u puts after it. */
export function unquote(name: string): string {
  if (!name.startsWith('"')) return name.replace(/\t.*/s, '');
  const bytes = Buffer.from(name.slice(1, name.lastIndexOf('"')))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

function pathsOf({ fields }: Section): [string, string] {
  const [from, to] = ['from', 'to'].map((side) => fields.get(`rename ${side}`) ?? fields.get(`copy ${side}`));
  if (from && to) return [unquote(from), unquote(to)];
  // Without a rename both halves of the first line name one file, which is the only way to split it.
  const both = fields.get('diff --git') ?? '';
  const names = fields.has('+++')
    ? [fields.get('---') ?? '', fields.get('+++') ?? '']
    : [both.slice(0, both.length >> 1), both.slice((both.length >> 1) + 1)];
  const [before = '', after = ''] = names.map(unquote);
  const path = after === '/dev/null' ? before : after;
  const bare = (name: string): string => name.slice(name.indexOf('/') + 1);
  const unprefixed = before === after || both === `${path} ${path}`;
  const prefixed = both !== '' || /^[ab]\//.test(path) || bare(before) === bare(after);
  const result = prefixed && !unprefixed ? bare(path) : path;
  return [result, result];
}

function headerOf(section: Section, n: number): FileHeader {
  const { fields } = section;
  const [oldPath, path] = pathsOf(section);
  const added = fields.has('new file mode') || fields.get('---')?.startsWith('/dev/null');
  const deleted = fields.has('deleted file mode') || fields.get('+++')?.startsWith('/dev/null');
  return {
    path,
    oldPath,
    status: added ? 'added' : deleted ? 'deleted' : fields.has('rename to') ? 'renamed' : 'modified',
    oldMode: fields.get('old mode') ?? '',
    mode: fields.get('new mode') ?? fields.get('new file mode') ?? '',
    oldBlob: added ? '' : `old-${n}`,
    blob: deleted ? '' : `new-${n}`,
  };
}

/** A patch shows only parts of its files. The lines that it leaves out are blank. */
function visibleText(file: ChangedFile, side: 'oldLine' | 'newLine'): string {
  const lines: string[] = [];
  for (const line of file.hunks.flatMap(numberedLines)) {
    if (line.sign !== (side === 'oldLine' ? '+' : '-')) lines[Math.max(0, line[side] - 1)] = line.text;
  }
  return `${lines.join('\n')}\n`;
}

/** A unified diff from git, a mail or diff -u. `texts` holds what it shows of each file, by blob and by `SIDE:PATH`. */
export function parsePatchFile(
  text: string,
  name: string,
  reasonFor: SkipReason,
): FileDiff & { texts: Map<string, string> } {
  checkSize([Buffer.from(text)], 'Make a smaller patch, without generated or vendored files.');
  // A header never ends in a carriage return, unless the whole patch was converted.
  const lines = text.replace(/\r?\n$/, '').split(/^(\+\+\+|diff --git) [^\n]*\r\n/m.test(text) ? '\r\n' : '\n');
  // A lone "diff --git" or "---" line is prose in a commit message.
  const sections = splitSections(lines, name).filter(
    ({ fields, body }) =>
      body.length > 0 || fields.has('Binary files') || (fields.has('diff --git') && fields.size > 1),
  );
  if (sections.length === 0 && text.trim()) {
    throw new UsageError(`${name} is not a unified diff. Make one with git diff --no-color, or diff -u.`);
  }
  const diff = { files: [], skipped: [], texts: new Map() } as ReturnType<typeof parsePatchFile>;
  for (const [n, section] of sections.entries()) {
    const binaryNames = section.fields
      .get('Binary files')
      ?.replace(/ differ$/, '')
      .replace(' and ', ' ');
    if (binaryNames && !section.fields.has('diff --git')) section.fields.set('diff --git', binaryNames);
    const header = headerOf(section, n);
    const reason = reasonFor(header.path) ?? (binaryNames || section.fields.has('GIT binary') ? 'binary' : undefined);
    if (reason === 'binary' && looksLikeSource(header.path)) {
      throw new UsageError(`${name} leaves out the text of ${header.path}. Make the patch again with git diff --text.`);
    }
    // A patch does not hold the lines that a copy or a move brings along, and they must not pass unread.
    const crosses = !reasonFor(header.oldPath) !== !reasonFor(header.path);
    if (crosses || section.fields.has('copy to')) {
      throw new UsageError(
        `${name} does not show all of ${header.path}. Make the patch again with git diff --no-renames.`,
      );
    }
    // Only a change of type, which git prints as a deletion and an addition, may name a file twice.
    if (header.blob && diff.texts.has(`new:${header.path}`)) {
      throw new UsageError(`${name} changes ${header.path} twice. Make one patch of the whole range with git diff.`);
    }
    const file = withHunks(header, [section.body.join('\n')]);
    if (reason) diff.skipped.push({ ...header, reason, isText: reason !== 'binary' });
    else diff.files.push(file);
    const [before, after] = [visibleText(file, 'oldLine'), visibleText(file, 'newLine')];
    if (file.oldBlob) diff.texts.set(file.oldBlob, before).set(`old:${file.oldPath}`, before);
    if (file.blob) diff.texts.set(file.blob, after).set(`new:${file.path}`, after);
  }
  return diff;
}
