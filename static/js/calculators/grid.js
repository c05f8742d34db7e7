// An editable grid over the table's text. It always ends in a spare row and column, so it grows as it is filled.
const SMALLEST = { rows: 6, columns: 3 };

const quoted = (cell) => (/["\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

export function openGrid(holder, rows, label, onEdit) {
  const body = document.createElement("table").createTBody();
  const inputAt = (row, column) => body.rows[row]?.cells[column + 1]?.firstChild;
  const filledWidth = () => Math.max(0, ...rows.map((row) => row.findLastIndex(Boolean) + 1));
  const filledHeight = () => rows.findLastIndex((row) => row.some(Boolean)) + 1;

  function grow() {
    const width = Math.max(SMALLEST.columns, filledWidth() + 1);
    for (let row = 0; row < Math.max(SMALLEST.rows, filledHeight() + 1); row++) {
      const line = body.rows[row] ?? body.insertRow();
      if (!line.cells.length) line.append(Object.assign(document.createElement("th"), { textContent: row + 1 }));
      for (let column = line.cells.length - 1; column < width; column++) {
        const input = Object.assign(document.createElement("input"), { value: rows[row]?.[column] ?? "", spellcheck: false });
        input.setAttribute("autocapitalize", "off");
        input.setAttribute("enterkeyhint", "next");
        input.setAttribute("aria-label", label.replace("{row}", row + 1).replace("{column}", column + 1));
        line.insertCell().append(input);
      }
    }
  }

  function write(block, [top, left]) {
    const isOneCell = block.flat().length === 1;
    while (rows.length < top + block.length) rows.push([]);
    block.forEach((cells, down) => cells.forEach((cell, right) => (rows[top + down][left + right] = cell)));
    grow();
    const width = filledWidth();
    const line = (row) => Array.from({ length: width }, (_, column) => quoted(row[column] ?? "")).join("\t");
    onEdit(rows.slice(0, filledHeight()).map(line).join("\n"), isOneCell ? `${top} ${left}` : null);
  }

  const placeOf = (input) => [input.closest("tr").rowIndex, input.parentNode.cellIndex - 1];

  body.addEventListener("input", (event) => {
    event.stopPropagation();
    write([[event.target.value]], placeOf(event.target));
  });
  body.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").replace(/\r?\n$/, "");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const block = text.split(/\r?\n/).map((line) => line.split("\t"));
    if (!holder.dispatchEvent(new CustomEvent("block", { detail: { text, block }, cancelable: true }))) return;
    write(block, placeOf(event.target));
    for (const input of body.querySelectorAll("input")) {
      const [row, column] = placeOf(input);
      input.value = rows[row]?.[column] ?? "";
    }
  });
  body.addEventListener("keydown", (event) => {
    const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const [row, column] = placeOf(event.target);
    inputAt(row + step, column)?.focus();
    document.activeElement.select();
  });

  grow();
  holder.replaceChildren(body.parentNode);
}
