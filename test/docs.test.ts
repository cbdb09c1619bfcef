import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { reviewed } from './support/lanes.ts';
import { launcher, projectRoot, sandbox } from './support/sandbox.ts';

const pages = ['README.md', 'README.zh.md', ...readdirSync(join(projectRoot, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'))
  .map((name) => ({ name, text: readFileSync(join(projectRoot, name), 'utf8') }));
const blocks = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map((match) => match[1]);

test('every link leads to a file and a heading', () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .trim()
      .replaceAll(' ', '-');
  const broken = pages.flatMap(({ name, text }) =>
    [...text.replace(/`[^`\n]*`/g, '').matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].flatMap(
      ([link, path, heading]) => {
        const file = join(projectRoot, path ? join(dirname(name), path) : name);
        const found =
          existsSync(file) &&
          (!heading ||
            readFileSync(file, 'utf8')
              .match(/^#+ .*/gm)
              .map(slug)
              .includes(heading));
        return found ? [] : [`${name}: ${link}`];
      },
    ),
  );
  expect(broken).toEqual([]);
});

test('every command in the docs is one that the tool takes', () => {
  const repo = reviewed(undefined, { ids: ['a'] });
  repo.commit({ 'a.js': 'one();\n' });
  const commands = new Set(
    pages.flatMap(({ text }) =>
      blocks(text, 'sh').flatMap((block) => block.replaceAll('\\\n', '').match(/^cross-review\b[^#\n]*/gm) ?? []),
    ),
  );
  expect(commands.size).toBeGreaterThan(20);
  for (const command of commands) {
    const { stderr } = repo.exec('sh', ['-c', command.replace('cross-review', `node '${launcher}'`)], { input: '' });
    expect(stderr, command).not.toMatch(/see cross-review --help|\n\s+at /);
  }
  repo.run(['status', '--wait']);
});

test("the READMEs show the demo's real output", () => {
  const { code, stdout } = sandbox().run(['demo']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/scripted.*BLOCKED.*keeps refunds out of main.*is refused.*CLEAR.*Fast-forward/s);
  for (const { text } of pages.slice(0, 2)) {
    for (const excerpt of blocks(text, 'text')[0].split('…\n')) expect(stdout).toContain(excerpt);
  }
});
