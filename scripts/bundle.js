// Builds dist/: the validators compiled from schemas/, the program as one file, and the libraries that it loads late.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const common = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20.19', logLevel: 'error' };
// CommonJS starts sooner than a module does, and esbuild then runs each `import()` only when it is reached.
const commonJs = {
  ...common,
  format: 'cjs',
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'eof',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__url' },
  banner: { js: '"use strict";const __url=require("node:url").pathToFileURL(__filename).href;' },
};
// Each of these gets a file of its own, so that a command which does not use it does not even parse it.
const lateLibraries =
  /^(@ai-sdk\/|@octokit\/|@secretlint\/|(highlight\.js|log-update|picomatch|smol-toml|undici)($|\/))/;

async function compileSchemas(dist) {
  mkdirSync(join(dist, 'validators'), { recursive: true });
  for (const file of readdirSync(join(root, 'schemas'))) {
    const ajv = new Ajv({ code: { source: true, esm: true }, allowUnionTypes: true });
    const contents = standalone(ajv, ajv.compile(JSON.parse(readFileSync(join(root, 'schemas', file), 'utf8'))));
    const { outputFiles } = await build({
      ...common,
      format: 'esm',
      stdin: { contents, resolveDir: root },
      write: false,
    });
    writeFileSync(join(dist, 'validators', file.replace('.schema.json', '.js')), outputFiles[0].text);
  }
}

function splitting(dist, late) {
  const lateFile = (name) => {
    const file = `lib-${name.replace(/\W+/g, '-')}`;
    late[file] = name;
    return `./${file}.cjs`;
  };
  return {
    name: 'splitting',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^#validators\// }, ({ path }) => ({ path: join(dist, `${path.slice(1)}.js`) }));
      onResolve({ filter: lateLibraries }, ({ path }) => ({ path, namespace: 'late' }));
      onResolve({ filter: /^\.\/lib-.*\.cjs$/ }, ({ path }) => ({ path, external: true }));
      onLoad({ filter: /./, namespace: 'late' }, ({ path }) => ({
        contents: `const library = require('${lateFile(path)}'); export default library.default ?? library; export * from '${lateFile(path)}';`,
      }));
      // yargs measures its help on every run. Its string-width takes longer to load than Node does, and ASCII needs none of it.
      onResolve({ filter: /^string-width$/ }, ({ path }) => ({ path, namespace: 'width' }));
      onLoad({ filter: /./, namespace: 'width' }, ({ path }) => ({
        contents: `export default (text) => /^[ -~]*$/.test(text) ? text.length : require('${lateFile(path)}').default(text);`,
      }));
    },
  };
}

export async function bundle() {
  // Built aside and moved in, so that a run which starts meanwhile never sees half a bundle.
  const draft = join(root, `dist-${process.pid}`);
  const late = {};
  try {
    await compileSchemas(draft);
    await build({
      ...commonJs,
      entryPoints: ['src/cli/main.ts'],
      outfile: join(draft, 'cli.cjs'),
      plugins: [splitting(draft, late)],
    });
    await build({ ...commonJs, entryPoints: late, outdir: draft, outExtension: { '.js': '.cjs' } });
    const files = readdirSync(draft, { recursive: true }).filter((file) => file.endsWith('js'));
    mkdirSync(join(root, 'dist/validators'), { recursive: true });
    for (const file of readdirSync(join(root, 'dist'))) if (file.includes('.cache')) rmSync(join(root, 'dist', file));
    for (const file of [...files.filter((name) => name !== 'cli.cjs'), 'cli.cjs'])
      renameSync(join(draft, file), join(root, 'dist', file));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundle();
