// The board in the browser. Python draws it as HTML and decides what every press means. This file
// shows that HTML, reports the presses, and asks for the next page when Python says one is due.

// Two nodes with the same identity stand for the same thing in an old and a new page.
function identity(node) {
  const { action, item, key } = node.dataset ?? {};
  return [node.nodeName, action, item, key].join();
}

// Change only what differs, so that the focus, half-typed text and animations are not disturbed.
function updateChildren(parent, newParent) {
  const children = [...newParent.childNodes];
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(child);
    else if (identity(old) !== identity(child)) old.replaceWith(child);
    else if (old.nodeType === Node.ELEMENT_NODE) updateElement(old, child);
    else if (old.data !== child.data) old.data = child.data;
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function updateElement(element, newElement) {
  const { value, checked } = newElement;
  // A field that has the focus keeps its text, unless Python has changed its value.
  const isBeingTyped = element.matches("input[type=text]:focus") && element.defaultValue === value;
  if (element.matches("details")) newElement.open = element.open;
  for (const name of element.getAttributeNames()) {
    if (!newElement.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of newElement.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  updateChildren(element, newElement);
  if (element.matches("input, select") && !isBeingTyped) {
    if (element.value !== value) element.value = value;
    element.checked = checked;
  }
}

function render({ model, el }) {
  const board = el.appendChild(document.createElement("div"));
  board.className = "th-board";
  board.tabIndex = -1; // A click on the background then leaves the keyboard with the board.
  board.dataset.lmSuppressShortcuts = "true"; // JupyterLab ignores keys that are pressed in here.
  let timer;

  // `step` lets Python ignore a press that was made on a page which is out of date.
  function send(action, item = "", value = "") {
    model.send({ action, item, value, step: model.get("_page").step });
  }

  function draw() {
    const { html, wake } = model.get("_page");
    const focused = document.hasFocus() ? board.querySelector(":focus") : null;
    const oldTarget = board.querySelector("[data-focus]");
    const template = document.createElement("template");
    template.innerHTML = html;
    updateChildren(board, template.content);

    // The focus follows the game only if it was on the board, and is never taken from elsewhere.
    const target = board.querySelector("[data-focus]");
    const follows = target !== oldTarget && focused?.closest("[data-follows-game]");
    if (follows || (focused && !focused.isConnected)) target.focus({ preventScroll: true });

    // `wake` is the seconds after which Python wants to be asked for the next page.
    clearTimeout(timer);
    if (wake !== null) timer = setTimeout(() => send("tick"), wake * 1000);
  }

  board.addEventListener("click", (event) => {
    const { action, item } = event.target.closest("button")?.dataset ?? {};
    // The second half of a double click would act on dice that nobody has seen yet.
    const isDoubleClick = event.detail > 1 && ["roll", "bank"].includes(action);
    if (action && !isDoubleClick) send(action, item);
  });
  board.addEventListener("change", ({ target }) => {
    const value = target.type === "checkbox" ? target.checked : target.value;
    send(target.dataset.action, target.dataset.item, value);
  });
  board.addEventListener("keydown", (event) => {
    event.stopPropagation(); // Other notebooks listen for their shortcuts further up the page.
    // Holding Enter down must not play move after move.
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });

  model.on("change:_page", draw);
  draw();
  return () => {
    clearTimeout(timer);
    model.off("change:_page", draw);
  };
}

export default { render };
