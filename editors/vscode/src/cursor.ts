import * as vscode from 'vscode';
import type { Range } from './protocol';
import type { Specs } from './specs';

/** Marks the line that fired at the current step, and takes the cursor there. */
export function followSteps(specs: Specs): vscode.Disposable {
  const colour = new vscode.ThemeColor('editor.stackFrameHighlightBackground');
  const mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: colour,
    overviewRulerColor: new vscode.ThemeColor('debugIcon.breakpointCurrentStackframeForeground'),
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });
  const paint = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const range = specs.get(editor.document.uri)?.at?.range;
      editor.setDecorations(mark, range ? [toRange(range)] : []);
    }
  };
  return vscode.Disposable.from(
    mark,
    vscode.window.onDidChangeVisibleTextEditors(paint),
    specs.onDidChange(({ spec: { uri, at }, part }) => {
      if (part !== 'status') paint();
      if (part === 'step' && at?.reveal && at.range) void reveal(uri, toRange(at.range));
    }),
  );
}

/** The focus stays where it is, so that the panel's keys keep working. */
async function reveal(uri: string, range: vscode.Range): Promise<void> {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor =
    [activeTextEditor, ...visibleTextEditors].find((it) => it?.document.uri.toString() === uri) ??
    (await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      viewColumn: vscode.ViewColumn.One,
      preserveFocus: true,
    }));
  editor.selection = new vscode.Selection(range.start, range.start);
  const lines = new vscode.Range(range.start.line, 0, range.end.line, 0);
  editor.revealRange(lines, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
