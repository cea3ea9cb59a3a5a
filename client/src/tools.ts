// Offers the MCP server to the user's assistant, for the folders of the workspace.
import * as vscode from 'vscode';

/** From VS Code 1.101. The types that we build against are those of the oldest release that we run in. */
interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => object;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<unknown>; provideMcpServerDefinitions(): object[] },
    ): vscode.Disposable;
  };
}

export function offerTools(context: vscode.ExtensionContext): void {
  const { lm, McpStdioServerDefinition: Definition } = vscode as unknown as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !Definition) return;
  const { version } = context.extension.packageJSON as { version: string };
  context.subscriptions.push(
    lm.registerMcpServerDefinitionProvider('klogLens.mcp', {
      onDidChangeMcpServerDefinitions: vscode.workspace.onDidChangeWorkspaceFolders,
      provideMcpServerDefinitions() {
        const folders = (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) =>
          uri.scheme === 'file' ? uri.fsPath : [],
        );
        // The editor's own program runs it, so the user needs no Node.
        const args = [context.asAbsolutePath('dist/cli.js'), 'mcp', ...folders];
        return folders.length > 0
          ? [new Definition('Klog Lens', process.execPath, args, { ELECTRON_RUN_AS_NODE: '1' }, version)]
          : [];
      },
    }),
  );
}
