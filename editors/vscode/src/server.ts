import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  State,
} from 'vscode-languageclient/node';
import type { Argument, Outcome, Status, StepParams, WalkParams } from './protocol';
import type { Specs } from './specs';

export const PREFIX = 'gainsay.';

type CommandHandler = (name: string, given: unknown) => Promise<unknown>;

/** The language server. What it says goes into `specs`. */
export class Server {
  private readonly client: LanguageClient;
  private readonly program = { command: '', args: ['lsp'], options: { cwd: '' } };
  private restarting = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    languages: string[],
    specs: Specs,
    onCommand: CommandHandler,
  ) {
    // Away from the workspace, so that a relative path cannot name one of its files.
    this.program.options.cwd = context.extensionPath;
    this.client = new LanguageClient('gainsay', 'Gainsay', this.program, {
      documentSelector: languages.flatMap((language) =>
        ['file', 'untitled'].map((scheme) => ({ language, scheme })),
      ),
      initializationOptions: () => ({ ...settings(), extensions: true }),
      middleware: {
        // The client registers the server's commands, so keys, menus and lenses all arrive here.
        executeCommand: (command, [given]) => onCommand(command.slice(PREFIX.length), given),
        didClose: (document, next) => next(document).then(() => specs.forget(document.uri)),
      },
    });
    this.client.onNotification('gainsay/status', (status: Status) => specs.setStatus(status));
    this.client.onNotification('gainsay/walk', (walk: WalkParams) => specs.setWalk(walk));
    this.client.onNotification('gainsay/step', (at: StepParams) => specs.setStep(at));
    this.client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) specs.forgetAll();
    });
  }

  /** Starts the program that the settings now name, in place of any that runs. */
  restart(): Promise<void> {
    return (this.restarting = this.restarting.then(() => this.replace()));
  }

  async sendSettings(): Promise<void> {
    if (!this.client.isRunning()) return;
    const params = { settings: { gainsay: settings() } };
    await this.client.sendNotification(DidChangeConfigurationNotification.type, params);
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  async ask<T>(name: string, argument: Argument): Promise<Outcome<T>> {
    const params = { command: PREFIX + name, arguments: [argument] };
    try {
      return { value: (await this.client.sendRequest(ExecuteCommandRequest.type, params)) as T };
    } catch (error) {
      return { error: error instanceof Error ? error.message : String(error) };
    }
  }

  /** Like `ask`, but tells the user of a refusal. */
  async run<T>(name: string, argument: Argument): Promise<T | undefined> {
    const outcome = await this.ask<T>(name, argument);
    if ('value' in outcome) return outcome.value;
    // A notification would turn `[text](target)` from a spec into a link.
    void vscode.window.showWarningMessage(outcome.error.replaceAll('](', '] ('));
    return undefined;
  }

  private async replace(): Promise<void> {
    // VS Code hides an untrusted workspace's value of this setting; see `package.json`.
    const chosen = settings().get<string>('path', '').trim();
    this.program.command = chosen || this.context.asAbsolutePath('out/gainsay');
    try {
      await this.stop();
      await this.client.start();
    } catch {
      void this.offerSettings(chosen);
    }
  }

  private async offerSettings(chosen: string): Promise<void> {
    const which = chosen ? 'that `gainsay.path` names' : 'inside the extension';
    const message = `Gainsay cannot start the program ${which}.`;
    if (await vscode.window.showErrorMessage(message, 'Open Settings')) {
      await vscode.commands.executeCommand('workbench.action.openSettings', 'gainsay.path');
    }
  }
}

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('gainsay');
}
