// Runs the suite in real VS Code: through code-server and Chromium where both are on PATH, else a downloaded desktop build.
import { resolve } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { browserTests } from './browser.mjs';
import { hasWorkbench, startWorkbench } from './workbench.mjs';

const paths = { extensionDevelopmentPath: resolve('.'), extensionTestsPath: resolve('test/editor/suite.cjs') };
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
  for (const [name, body] of Object.entries(browserTests(workbench)))
    note(
      await body().then(
        () => `ok ${name}`,
        (error) => `FAIL ${name}\n${error.stack}`,
      ),
    );
  await workbench.close();
}

if (hasWorkbench) {
  await runSuite();
  await runInBrowser();
  console.log(`${counts.ok} passed, ${counts.FAIL} failed`);
  process.exitCode = counts.FAIL > 0 ? 1 : 0;
} else {
  await runTests({ ...paths, launchArgs: ['--disable-extensions'] });
}
