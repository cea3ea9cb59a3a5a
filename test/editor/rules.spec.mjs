// A site's own rules, written and used in the editor.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { findingRow, findingsOf } from './findings.mjs';
import { SAMPLE } from './logs.mjs';
import { test } from './test.mjs';
import { ACTIVE_TAB, eventually, VERDICT } from './workbench.mjs';

const RULES = '.klog-lens.yaml';
const SEAL = 'I1225 16:26:36.000000   21110 ledger.go:7] Ledger seal broken for shard 7\n';

async function quickFix({ page, goTo, command, shows }, line, title) {
  await eventually(async () => {
    await page.keyboard.press('Escape');
    await goTo(line, 60);
    await command('Quick Fix');
    await page.locator('.action-widget .monaco-list-row', { hasText: title }).waitFor({ timeout: 3000 });
  });
  // The list takes no click before the pointer has moved.
  if (title.startsWith('Write')) await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await shows(ACTIVE_TAB, RULES);
  await shows('.view-line', /harmless|severity/);
}

async function saveAndReturn({ page, tab }) {
  await page.keyboard.press('Control+S');
  await tab(/^a\.log/).click();
}

test('a rule that a quick fix wrote leads the report once it is saved, and its address is a link', async (workbench) => {
  const { openLog, keyboard, shows, pathOf } = workbench;
  await openLog({ 'a.log': SAMPLE + SEAL });
  await quickFix(workbench, 318, 'Write a rule for this');
  await keyboard.type('The ledger is open');
  await keyboard.press('Escape');
  await keyboard.press('End');
  await keyboard.type('\ncheck: https://wiki.example.com/ledger');
  await saveAndReturn(workbench);
  await shows(VERDICT, 'failing: The ledger is open');
  expect(readFileSync(pathOf(RULES), 'utf8')).toContain(`match: '"Ledger seal broken for shard"'`);
  await findingRow(workbench, /The ledger is open/);
  expect(await findingsOf(workbench).getByRole('treeitem').first().textContent()).toContain('The ledger is open');
  await workbench.goTo(318, 60);
  await workbench.hoverShows('.rendered-markdown a[data-href="https://wiki.example.com/ledger"]');
});

test('an ignore joins those of the file, and the findings say what it took', async (workbench) => {
  const { openLog, keyboard, shows, command } = workbench;
  await openLog({ 'a.log': SAMPLE, [RULES]: 'version: 1\nignore:\n- match: webhook:certs\n  reason: A test.\n' });
  await quickFix(workbench, 150, 'Ignore at this site');
  await keyboard.type('It is being replaced.');
  await saveAndReturn(workbench);
  await eventually(() =>
    expect(readFileSync(workbench.pathOf(RULES), 'utf8')).toContain(
      "ignore:\n- match: 'webhook:policy.shop.example.com'\n  reason: 'It is being replaced.'\n- match",
    ),
  );
  await shows(VERDICT, /failing/);
  await command('Klog Lens: Show Findings');
  await findingsOf(workbench)
    .getByRole('treeitem', { name: /Ignored .*policy\.shop.*It is being replaced/ })
    .waitFor();
  expect(
    await findingsOf(workbench)
      .getByRole('treeitem', { name: /^webhook (policy|certs)/ })
      .count(),
  ).toBe(0);
});

test('a mistake in the file is a problem at its line, and its keys are completed', async (workbench) => {
  const { page, openLog, openInFolder, goTo, keyboard, shows } = workbench;
  const rules = 'version: 1\nrules:\n  - id: a\n    match: seal\n    severity: fatal\n    headline: A\n    \n';
  await openLog({ 'a.log': SEAL, [RULES]: rules });
  await keyboard.press('Control+Shift+M');
  await shows('.markers-panel .monaco-list-row', /severity.*error.*Ln 5/);
  await openInFolder(RULES);
  await goTo(7, 5);
  await keyboard.press('Control+Space');
  await page.locator('.suggest-widget .monaco-list-row', { hasText: 'resolvedBy' }).waitFor();
});
