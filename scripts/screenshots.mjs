// Takes the pictures of the README and the docs, on the bundled sample. Needs code-server and Chromium on PATH.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startWorkbench } from '../test/editor/workbench.mjs';

// A copy, so that no picture shows where the project is checked out.
const folder = join(mkdtempSync(join(tmpdir(), 'k-')), 'etcd-stall');
cpSync('test/samples/etcd-stall', folder, { recursive: true });

async function shoot(name, theme, arrange) {
  const settings = {
    'workbench.colorTheme': theme,
    'workbench.activityBar.location': 'hidden',
    'editor.stickyScroll.enabled': false,
    'window.commandCenter': false,
    'window.title': 'Klog Lens',
  };
  const workbench = await startWorkbench({ vsix: 'klog-lens.vsix', settings, viewport: { width: 1400, height: 880 } });
  await workbench.load({ openFile: join(folder, 'apiserver.log') }, folder);
  await workbench.page.locator('[id$="klogLens.verdict"]').waitFor();
  await workbench.command('View: Close Primary Side Bar');
  await arrange(workbench);
  // Where the pointer rests, a tooltip appears.
  await workbench.page.mouse.move(0, 0);
  await workbench.page.waitForTimeout(2000);
  await workbench.page.screenshot({ path: `docs/images/${name}.png` });
  await workbench.close();
}

await shoot('editor', 'Default Dark Modern', async ({ command, goTo }) => {
  await command('Klog Lens: Show Findings');
  await command('View: Focus Active Editor Group');
  await goTo(251);
  await goTo(252, 8);
  await command('Show or Focus Hover');
});
await shoot('timeline', 'Default Light Modern', async ({ page, command, goTo }) => {
  await command('Klog Lens: Open Timeline');
  await page.waitForTimeout(2500);
  await command('View: Focus First Editor Group');
  await goTo(251);
});
rmSync(join(folder, '..'), { recursive: true });
