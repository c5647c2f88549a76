// The way to the extension, and through it to the server.

import type { FromPage } from '../src/messages';
import type { Argument, Outcome } from '../src/protocol';

const api = acquireVsCodeApi();
const waiting = new Map<number, (outcome: Outcome<unknown>) => void>();
let tickets = 0;

export function post(message: FromPage): void {
  api.postMessage(message);
}

export function run(command: string, argument: Argument = {}): void {
  post({ type: 'run', command, argument });
}

/** Makes a function that asks one kind of question. An answer that a later call overtook is dropped. */
export function asker<T>(
  command: 'draw' | 'evaluate',
  onAnswer: (outcome: Outcome<T>) => void,
): (argument: Argument | null) => void {
  let ticket = 0;
  return (argument) => {
    waiting.delete(ticket);
    if (!argument) return;
    ticket = ++tickets;
    waiting.set(ticket, (outcome) => onAnswer(outcome as Outcome<T>));
    post({ type: 'ask', ticket, command, argument });
  };
}

export function answer(ticket: number, outcome: Outcome<unknown>): void {
  waiting.get(ticket)?.(outcome);
}
