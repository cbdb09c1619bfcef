import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { formatNames, renderReport } from '../../src/report/index.ts';
import { inert, inertJson, inertLine } from '../../src/report/inert.ts';
import { escapeMarkdown } from '../../src/report/markdown-escape.ts';
import { changedFile } from '../support/report.ts';
import { hostileReport, hostileText, pieces } from './hostile.ts';

const forEveryText = (check) =>
  fc.assert(fc.asyncProperty(hostileText, check), {
    examples: pieces.map((p) => [p]),
    numRuns: pieces.length + fc.readConfigureGlobal().numRuns,
  });

function render(format, text, detailed = false) {
  const lines = text.split('\n').map((line) => `+${line}`);
  const files = [changedFile(text, lines), changedFile('a.ts', lines)];
  return renderReport(format, hostileReport(text), { width: 80, color: false, files, detailed });
}

test('what is hidden is spelled out, and ordinary text is left alone', () => {
  expect(inert('a\x1b[2Jb\u202ec\r\n  ::error::d ##[e]')).toBe('a\\u001b[2Jb\\u202ec\n  \\::error::d ##\\[e]');
  expect(inert('std::vector\t#[derive] 中文 👩‍💻')).toBe('std::vector\t#[derive] 中文 👩‍💻');
  expect(inertLine('a\nb')).toBe('a\\nb');
});

test('JSON loses nothing', () =>
  forEveryText(async (text) => {
    expect(JSON.parse(inertJson([text]))).toEqual([text]);
  }));

test.each(formatNames)('%s steers neither a terminal nor a CI runner', (format) =>
  forEveryText(async (text) => {
    for (const detailed of ['text', 'markdown'].includes(format) ? [false, true] : [false]) {
      const output = await render(format, text, detailed);
      expect(output.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]|##(vso)?\[/u);
      const commands = output.split('\n').filter((line) => line.trimStart().startsWith('::'));
      expect(commands).toHaveLength(format === 'github' ? 4 : 0);
    }
  }),
);

/** The kinds of token that a reader of GitHub's Markdown finds, and the text that is outside code. */
function readMarkdown(markdown) {
  const kinds = {};
  let prose = '';
  marked.walkTokens(marked.lexer(markdown), ({ type, text, tokens }) => {
    kinds[type] = (kinds[type] ?? 0) + 1;
    if (!tokens) prose += type === 'text' || type === 'escape' ? text : ' ';
    else prose += ' ';
  });
  const { text, escape: _, codespan, code, br, space, paragraph, strong, ...structure } = kinds;
  return { structure, prose };
}

const mentionOrLink = /@\w|(?<!&)#\d|:\/\/\w|www\.\w/;

test.each([false, true])('Markdown keeps its own structure and mentions nobody (detailed: %s)', async (detailed) => {
  const expected = readMarkdown(await render('markdown', 'plain', detailed)).structure;
  await forEveryText(async (text) => {
    const { structure, prose } = readMarkdown(await render('markdown', text.trim() ? text : 'blank', detailed));
    expect(structure).toEqual(expected);
    expect(prose).not.toMatch(mentionOrLink);
  });
});

test('a reviewdog message has no markup, mention or quick action', () =>
  forEveryText(async (text) => {
    for (const { message } of JSON.parse(await render('rdjson', text)).diagnostics) {
      const { structure, prose } = readMarkdown(message);
      expect(structure).toEqual({});
      expect(prose).not.toMatch(mentionOrLink);
      if (!message.includes('```')) expect(message).not.toMatch(/^\//m);
    }
  }));

test('escaped Markdown still reads as it was written', () => {
  const shown = (text) => marked.parse(escapeMarkdown(text)).trim().slice('<p>'.length, -'</p>'.length);
  expect(shown('1. *a* __b__ snake_case <i> `x || y`')).toBe('1. *a* __b__ snake_case &lt;i&gt; <code>x || y</code>');
  expect(shown('Ask @team (see https://a.invalid/b).')).toBe(
    'Ask <code>@team</code> (see <code>https://a.invalid/b</code>).',
  );
});

test('the page gains no element and no attribute', async () => {
  const vocabulary = (page) => {
    const tags = page.match(/<[a-z!][^>]*>/g);
    return new Set(tags.flatMap((tag) => tag.replace(/"[^"]*"/g, '').match(/[\w-]+/g)));
  };
  const known = vocabulary(await render('html', '`plain` const'));
  await forEveryText(async (text) => {
    const page = await render('html', text);
    expect([...vocabulary(page)].filter((word) => !known.has(word))).toEqual([]);
    expect(page.match(/<\/(script|style)>/g)).toHaveLength(2);
  });
});

test('SARIF holds no link or placeholder, and GitLab no tag', () =>
  forEveryText(async (text) => {
    for (const { message } of JSON.parse(await render('sarif', text)).runs[0].results) {
      expect(message.text.replace(/\\.|{{|}}/g, '')).not.toMatch(/[[\]{}]/);
    }
    for (const { description } of JSON.parse(await render('gitlab', text))) expect(description).not.toMatch(/<[a-z/!]/);
  }));
