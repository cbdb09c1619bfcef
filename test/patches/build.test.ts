import { chmodSync, existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyToWorkTree } from '../../src/patches/work-tree.ts';
import { repository } from '../support/sandbox.ts';
import { build, change, create, remove } from './support.ts';

const key = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'}`;
const applied = async (box, answer) => applyToWorkTree(box.dir, (await build(box, answer)).patch.edits);

describe('applying', () => {
  test('edits, creates, deletes and renames on top of uncommitted work, and leaves the index alone', async () => {
    const box = repository({ 'a.js': 'a\n', 'gone.js': 'g\n', 'old.sh': 'o\n' });
    box.write({ 'a.js': 'staged\na\n' });
    box.git('add', 'a.js');
    box.write({ 'a.js': 'staged\na\nunstaged\n' });
    chmodSync(join(box.dir, 'a.js'), 0o600);
    chmodSync(join(box.dir, 'old.sh'), 0o755);
    const index = box.read('.git/index');
    const rename = 'diff --git a/old.sh b/new.sh\nrename from old.sh\nrename to new.sh\n';
    const answer = `${change('a.js', 'a', 'b') + remove('gone.js') + rename}--- src/né w.js\n+++ src/né w.js\n+1\n\n+2\n`;
    const { patch } = await build(box, answer);
    expect(box.exec('git', ['apply', '--check'], { input: patch.diff }).code).toBe(0);
    expect(applyToWorkTree(box.dir, patch.edits)).toBeUndefined();
    expect(readdirSync(box.dir).sort()).toEqual(['.git', 'a.js', 'new.sh', 'src']);
    expect([box.read('a.js'), box.read('src/né w.js')]).toEqual(['staged\nb\nunstaged\n', '1\n\n2\n']);
    expect(statSync(join(box.dir, 'a.js')).mode & 0o777).toBe(0o600);
    expect(statSync(join(box.dir, 'new.sh')).mode & 0o100).toBe(0o100);
    expect(box.read('.git/index')).toBe(index);
  });

  test('keeps the line endings that git converts', async () => {
    const box = repository({ '.gitattributes': '* text=auto\n', 'a.js': 'a\r\nb\r\n' });
    await applied(box, change('a.js', 'b', 'c'));
    expect(box.read('a.js')).toBe('a\r\nc\r\n');
  });

  test("takes a path in the lanes' checkout, one with ./ and one in a folder called a", async () => {
    const box = repository({ x: '1\n', y: '1\n', 'a/y': '1\n' });
    await applied(box, ['/lanes/code/x', './a/y'].map((path) => `--- ${path}\n+++ ${path}\n@@\n-1\n+2\n`).join(''));
    expect(['x', 'y', 'a/y'].map(box.read)).toEqual(['2\n', '1\n', '2\n']);
  });

  test.each([
    ['edited', { 'b.js': 'b\nmine\n' }, 'b.js'],
    ['created', { 'c.js': 'mine\n' }, 'c.js'],
  ])('applies nothing if a file was %s in the meantime', async (_, files, path) => {
    const box = repository({ 'a.js': 'a\n', 'b.js': 'b\n' });
    const { patch } = await build(box, change('a.js', 'a', 'x') + change('b.js', 'b', 'x') + create('c.js'));
    box.write(files);
    expect(applyToWorkTree(box.dir, patch.edits)).toBe(`${path} changed in the meantime`);
    expect([box.read('a.js'), box.read(path)]).toEqual(['a\n', files[path]]);
  });

  test('undoes the first files when a later one cannot be written', () => {
    const box = repository({ 'a.js': 'a\n' });
    const edits = [
      { path: 'a.js', before: 'a\n', after: 'b\n' },
      { path: 'new', before: null, after: 'a file\n' },
      { path: 'new/below', before: null, after: 'c\n' },
    ];
    expect(applyToWorkTree(box.dir, edits)).toMatch('could not be written');
    expect(box.git('status', '--porcelain')).toBe('');
  });
});

describe('keys', () => {
  const files = { 'a.js': `const token = '${key}';\nuse(token);\n` };
  const head = '--- a/a.js\n+++ b/a.js\n@@\n';

  test('a masked key in the context stays the real key, and is not shown', async () => {
    const box = repository(files);
    const { patch } = await build(box, `${head} const token = '[masked key]';\n-use(token);\n+send(token);\n`);
    expect(patch.edits[0].after).toBe(`const token = '${key}';\nsend(token);\n`);
    expect(patch.shown).toContain('[masked key]');
    expect(patch.shown).not.toContain(key);
  });

  test('a key can be removed, and the marker is never written', async () => {
    const box = repository(files);
    const removal = `${head}-const token = '[masked key]';\n`;
    await expect(build(box, `${removal}+let token = '[masked key]';\n`)).rejects.toThrow('would write [masked key]');
    await expect(build(box, create('b.js', '[masked key]'))).rejects.toThrow('would write [masked key]');
    await applied(box, `${removal}+const token = process.env.TOKEN;\n`);
    expect(box.read('a.js')).toBe('const token = process.env.TOKEN;\nuse(token);\n');
  });
});

test('refuses a patch that does not fit, or leads out of the repository, with its reason', async () => {
  const box = repository({ 'src/a.js': 'a\nb\n', '.gitignore': 'dist\n', latin: Buffer.from([0xe9, 10, 97, 10]) });
  symlinkSync(box.home, join(box.dir, 'out'));
  symlinkSync(join(box.home, '.gitconfig'), join(box.dir, 'link'));
  box.git('init', '-q', 'inner');
  box.git('-C', 'inner', 'commit', '-q', '--allow-empty', '-m', 'Start');
  const cases = [
    [create('../home/x'), 'outside the repository'],
    [create('src/../../home/x'), 'outside the repository'],
    [`--- /dev/null\n+++ ${box.home}/x\n+new\n`, 'outside the repository'],
    [create('out/x'), 'symbolic link out'],
    [create('OUT/x'), 'letter case'],
    [change('link', '[user]', 'x'), 'symbolic link link'],
    [`diff --git a/l b/l\nnew file mode 120000\n${create('l', '../home')}`, 'symbolic link'],
    [create('inner/x'), 'outside this repository'],
    [create('.git/hooks/x'), "git's own folder"],
    [create('.GIT/config'), "git's own folder"],
    [create('src/.g\u200cit/config'), "git's own folder"],
    [create('src/A.js'), 'letter case'],
    [create('.env'), 'credentials'],
    [create('dist/x.js'), 'dist/x.js, which git ignores'],
    [change('latin', 'a', 'b'), 'not UTF-8'],
    [create('src/a.js'), 'exists already'],
    [create('src'), 'not a file'],
    [create('src/a.js/x'), 'not a folder'],
    [create('..\\x'), 'outside the repository'],
    [create('n') + create('n/x'), 'two different things'],
    [change('missing.js', 'a', 'b'), 'does not exist'],
    [change('src/a.js', 'a', 'a'), 'changes nothing'],
    [`${remove('src/a.js')}@@\n-a\n`, 'only some of its lines'],
  ];
  for (const [answer, reason] of cases) await expect(build(box, answer), answer).rejects.toThrow(reason);
  expect(existsSync(join(box.home, 'x'))).toBe(false);
});
