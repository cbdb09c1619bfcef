#!/usr/bin/env node
// A clone or an install from git has no bundle, and a script that built it would break `npm install -g git+...`.
const program = `${__dirname}/../dist/cli.cjs`;

if (require('node:fs').existsSync(program)) require(program);
else {
  import('../scripts/bundle.js')
    .then(({ bundle }) => bundle())
    .then(
      () => require(program),
      (error) => {
        const remedy = 'In a clone, run npm ci. After a global install, run it once as the user who installed it.';
        console.error(`cross-review: cannot build itself: ${error.message.split('\n')[0]}. ${remedy}`);
        process.exitCode = 2;
      },
    );
}
