// The site's rules in the workspace's root, kept in step with their file.
import { join } from 'node:path';
import { type Connection, type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { SITE_FILE_NAME, type SiteRules } from '../base/site-rules';
import { SiteFileWatch } from '../disk/site-file';
import type { Mistake } from '../knowledge/rule-file';

const POLL_MS = 500;

export class Site {
  rules: SiteRules | undefined;
  private watch: SiteFileWatch | undefined;
  private uri = '';

  constructor(
    private readonly connection: Connection,
    private readonly onChange: () => void,
  ) {}

  /** Only a trusted workspace's rules are used. Of several folders, the first is the root. */
  async open(root: string | undefined): Promise<void> {
    if (this.watch || !root?.startsWith('file:')) return;
    const path = join(URI.parse(root).fsPath, SITE_FILE_NAME);
    [this.watch, this.uri] = [new SiteFileWatch(path, SITE_FILE_NAME), URI.file(path).toString()];
    await this.poll();
  }

  private async poll(): Promise<void> {
    const read = await this.watch?.changes();
    setTimeout(() => void this.poll(), POLL_MS).unref();
    if (!read) return;
    const diagnosticsOf = (severity: DiagnosticSeverity, mistakes: readonly Mistake[]): Diagnostic[] =>
      mistakes.map(({ line, message }) => ({
        range: { start: { line: line - 1, character: 0 }, end: { line: line - 1, character: 1000 } },
        severity,
        source: 'Klog Lens',
        message,
      }));
    const diagnostics = [
      ...diagnosticsOf(DiagnosticSeverity.Error, read.mistakes),
      ...diagnosticsOf(DiagnosticSeverity.Warning, read.warnings),
    ];
    this.rules = read.site;
    this.onChange();
    // The protocol allows no diagnostics before the answer to `initialize`.
    setTimeout(() => {
      void this.connection.sendDiagnostics({ uri: this.uri, diagnostics });
      if (read.mistakes.length > 0)
        this.connection.window.showWarningMessage(
          `${SITE_FILE_NAME} has a mistake at line ${read.mistakes[0].line}, so none of its rules is used.`,
        );
    });
  }
}
