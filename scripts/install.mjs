// Installs the packages unless they already match the lock file. It has no dependencies of its own.
import { execSync } from 'node:child_process';
import { lstatSync, rmSync, statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // Through a link, npm would empty another checkout's packages.
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) rmSync('node_modules');
  execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
}
