import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileOrText } from '../../src/system/file-or-text.ts';
import { tempDir } from '../support/temp.ts';

test.each(['Add login', 'login', 'Update docs/a.md', 'Support Node.js', '添加登录/注册功能', 'v1.2', 'x'.repeat(5000)])(
  'text %# is itself',
  (text) => expect(fileOrText(text)).toBe(text),
);

test.each(['issue.md', 'docs/issue', '需求.md', 'docs/my issue.TXT', 'https://example.invalid/1'])(
  '%s is a missing file',
  (path) => expect(() => fileOrText(path)).toThrow(`Cannot read ${path}`),
);

test('a file is read whatever its name', () => {
  const path = join(tempDir(), 'what we want');
  writeFileSync(path, '\ufeffThis');
  expect(fileOrText(path)).toBe('This');
});
