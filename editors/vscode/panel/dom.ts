// Text from a spec reaches the page only through these, and so only as text.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLElement {
  const made = element('button', className, ...children);
  made.addEventListener('click', (event) => {
    event.stopPropagation();
    onClick();
  });
  return made;
}

/** A sentence of the server's, in which backticks mark code. */
export function prose(text: string): Child[] {
  return text.split('`').map((part, index) => (index % 2 ? element('code', '', part) : part));
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

export function inputById(id: string): HTMLInputElement {
  return byId(id) as HTMLInputElement;
}

/** Makes a button a switch. */
export function toggle(id: string, onChange: (isOn: boolean) => void): void {
  const control = byId(id);
  control.addEventListener('click', () => {
    const isOn = control.ariaPressed !== 'true';
    control.ariaPressed = String(isOn);
    onChange(isOn);
  });
}
