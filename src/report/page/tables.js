// Reads the tables that src/report/page_data.hpp puts in the page.

// Names stay text, however much they look like numbers or like NA.
const KEY_COLUMN =
  /^(exposure|outcome|mediator|feature|variant|group(_[12])?|outcome_set|data_set|key|value)$/;
// So do lists, and p-values, which may be too small for a number.
const P_COLUMN = /^(p|fdr)(_|$)/;
const TEXT_COLUMN =
  /_name$|^(top_mediator|category|by|positions|abs_z|(beta|se)_mediator|\w+_allele)$/;

function cellParser(column) {
  const text = (cell) =>
    cell.includes("%")
      ? cell.replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)))
      : cell;
  // Tables put an apostrophe before what a spreadsheet would run.
  const name = (cell) => (/^'[=+@-]./.test(cell) ? text(cell).slice(1) : text(cell));
  if (KEY_COLUMN.test(column)) return name;
  // A table that was saved again may have empty cells for NA, decimal commas, or pandas' inf.
  const optional = (parse) => (cell) => (cell === "NA" || cell === "" ? null : parse(cell));
  if (P_COLUMN.test(column)) return optional((cell) => cell.replace(",", "."));
  if (TEXT_COLUMN.test(column)) return optional(name);
  return optional((cell) => {
    const number = Number(cell.replace(/inf/i, "Infinity").replace(",", "."));
    return Number.isNaN(number) ? name(cell) : number;
  });
}

function once(compute) {
  const results = new Map();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}

// A table's lines, which are parsed only when they are asked for.
const storedTable = once((name) => {
  const text = document.getElementById(`table-${name}`)?.textContent ?? "\n";
  const [header, ...lines] = text.slice(0, -1).split("\n");
  const columns = header.split("\t");
  const parsers = columns.map(cellParser);
  const parse = (line) => {
    const row = {};
    line.split("\t").forEach((cell, i) => (row[columns[i]] = parsers[i](cell)));
    return row;
  };
  return { columns, lines, parse };
});

// No rows if the page has no such table.
const table = once((name) => storedTable(name).lines.map(storedTable(name).parse));

function columnsOf(name) {
  return storedTable(name).columns;
}

function about(key) {
  return table("about").find((row) => row.key === key)?.value;
}

const linesBy = once((key) => {
  const [name, ...columns] = key.split(" ");
  const places = columns.map((column) => columnsOf(name).indexOf(column));
  const parsers = columns.map(cellParser);
  const width = Math.max(...places) + 1;
  return groupBy(storedTable(name).lines, (line) => {
    const cells = line.split("\t", width);
    return places.map((place, i) => parsers[i](cells[place] ?? "")).join("\t");
  });
});

// The rows of a long table that have these values, such as {outcome: "LDL"}.
function rowsWhere(name, values) {
  const groups = linesBy([name, ...Object.keys(values)].join(" "));
  return (groups.get(Object.values(values).join("\t")) ?? []).map(storedTable(name).parse);
}

function rowsOfPair(name, { exposure, outcome }) {
  return rowsWhere(name, { exposure, outcome });
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function distinct(items) {
  return [...new Set(items)];
}

function sortedBy(items, keyOf) {
  return items
    .map((item) => [keyOf(item), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);
}

// How many rows of the main table have this status, or any. The page may hold fewer.
function countOfStatus(status) {
  return sum(
    table("results-statuses")
      .filter((row) => status === undefined || row.status === status)
      .map((row) => row.n),
  );
}
