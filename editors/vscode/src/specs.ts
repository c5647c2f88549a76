import * as vscode from 'vscode';
import type { Status, StepParams, Walk, WalkParams } from './protocol';

/** What the server last said of one open document. */
export interface Spec {
  readonly uri: string;
  status?: Status;
  walk?: Walk;
  at?: StepParams;
}

export interface Change {
  spec: Spec;
  /** `opened` is a walk that takes the place of none, or of one about something else. */
  part: 'status' | 'opened' | 'walk' | 'step' | 'gone';
}

/** The open specs. The status bar, the cursor and the panel each follow these. */
export class Specs {
  private readonly byUri = new Map<string, Spec>();
  private readonly changes = new vscode.EventEmitter<Change>();
  readonly onDidChange = this.changes.event;

  get(uri: vscode.Uri | string | undefined): Spec | undefined {
    return uri === undefined ? undefined : this.byUri.get(uri.toString());
  }

  setStatus(status: Status): void {
    this.update(status.uri, 'status', { status });
  }

  setWalk({ uri, walk }: WalkParams): void {
    const before = this.get(uri)?.walk;
    const isOpened = walk !== null && (walk.kind !== before?.kind || walk.title !== before.title);
    this.update(uri, isOpened ? 'opened' : 'walk', { walk: walk ?? undefined, at: undefined });
  }

  setStep(at: StepParams): void {
    this.update(at.uri, 'step', { at });
  }

  forget(uri: vscode.Uri | string): void {
    const spec = this.get(uri);
    if (!spec) return;
    this.byUri.delete(spec.uri);
    this.changes.fire({ spec, part: 'gone' });
  }

  forgetAll(): void {
    for (const uri of this.byUri.keys()) this.forget(uri);
  }

  private update(uri: string, part: Change['part'], fields: Partial<Spec>): void {
    const spec = Object.assign(this.get(uri) ?? { uri }, fields);
    this.byUri.set(uri, spec);
    this.changes.fire({ spec, part });
  }
}
