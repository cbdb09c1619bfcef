// Builds dist/: the validators compiled from schemas/, then the program.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const common = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20.19', format: 'esm' };

async function compileSchemas() {
  mkdirSync(join(dist, 'validators'), { recursive: true });
  for (const file of readdirSync(join(root, 'schemas'))) {
    const ajv = new Ajv({ code: { source: true, esm: true }, allowUnionTypes: true, verbose: false });
    const contents = standalone(ajv, ajv.compile(JSON.parse(readFileSync(join(root, 'schemas', file), 'utf8'))));
    const { outputFiles } = await build({ ...common, stdin: { contents, resolveDir: root }, write: false });
    writeFileSync(join(dist, 'validators', file.replace('.schema.json', '.js')), outputFiles[0].text);
  }
}

export async function bundle() {
  rmSync(dist, { recursive: true, force: true });
  await compileSchemas();
  await build({
    ...common,
    entryPoints: { cli: 'src/cli/main.ts' },
    outdir: dist,
    splitting: true,
    loader: { '.css': 'text', '.txt': 'text', '.sh': 'text' },
    banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundle();
