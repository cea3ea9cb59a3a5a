// Runs the suite in real VS Code: through code-server and Chromium where both are on PATH, else a downloaded desktop build.
// An argument picks the browser tests whose names match it, and leaves out the rest.
import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { browserTests } from './browser.mjs';
import { lookTests } from './looks.mjs';
import { mannerTests } from './manners.mjs';
import { omissionTests } from './omissions.mjs';
import { sharingTests } from './sharing.mjs';
import { questionTests } from './questions.mjs';
import { viewTests } from './views.mjs';
import { hasWorkbench, startWorkbench } from './workbench.mjs';

const paths = { extensionDevelopmentPath: resolve('.'), extensionTestsPath: resolve('test/editor/suite.cjs') };
const [only] = process.argv.slice(2);
const counts = { ok: 0, FAIL: 0 };

function note(text) {
  counts[text.split(' ')[0]]++;
  console.log(text);
}

async function runSuite() {
  const workbench = await startWorkbench({});
  const { page } = workbench;
  const exit = new Promise((done) => {
    void page.exposeFunction('codeAutomationExit', done);
    setTimeout(done, 600_000, 'a timeout').unref();
  });
  await page.exposeFunction('codeAutomationLog', (_level, args) =>
    /suite: ([^]*)/.exec(args.join(' '))?.slice(1).forEach(note),
  );
  await workbench.load(paths);
  const status = await exit;
  if ((status !== 0 || counts.ok === 0) && counts.FAIL === 0) note(`FAIL the suite ended with ${status}`);
  await workbench.close();
}

async function runInBrowser() {
  const workbench = await startWorkbench({ vsix: 'klog-lens.vsix' });
  const tests = {
    ...browserTests(workbench),
    ...viewTests(workbench),
    ...lookTests(workbench),
    ...questionTests(workbench),
    ...omissionTests(workbench),
    ...mannerTests(workbench),
    ...sharingTests(workbench),
  };
  for (const [name, body] of Object.entries(tests)) {
    if (!new RegExp(only ?? '').test(name)) continue;
    try {
      await body();
      note(`ok ${name}`);
    } catch (error) {
      const path = join(tmpdir(), `klog-lens-failure-${counts.FAIL + 1}.png`);
      await workbench.page.screenshot({ path });
      note(`FAIL ${name}\n${error.stack}\nThe window is in ${path}`);
    }
  }
  await workbench.close();
}

/** test-electron 2 expects `MacOS/Electron`, which VS Code has renamed. The 3.1 that knows this needs Node 22. */
async function desktopBuild() {
  const expected = await downloadAndUnzipVSCode();
  return process.platform === 'darwin' ? join(dirname(expected), readdirSync(dirname(expected))[0]) : expected;
}

if (hasWorkbench) {
  if (!only) await runSuite();
  await runInBrowser();
  console.log(`${counts.ok} passed, ${counts.FAIL} failed`);
  process.exitCode = counts.FAIL > 0 ? 1 : 0;
} else {
  await runTests({ ...paths, vscodeExecutablePath: await desktopBuild(), launchArgs: ['--disable-extensions'] });
}
