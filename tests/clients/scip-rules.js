// What `scip lint` demands of an index, and that a local symbol stays in its document.

const PLAIN = String.raw`[\w+$-]+`;
// A name has quotes only if it needs them.
const NAME = `(?:${PLAIN}|\`(?!${PLAIN}\`(?!\`))(?:[^\`]|\`\`)+\`)`;
const DESCRIPTOR = String.raw`${NAME}(?:[/#.:!]|\((?:${PLAIN})?\)\.)`;
const SYMBOL = new RegExp(String.raw`^(?:local ${PLAIN}|(?:\S+ ){4}(?:${DESCRIPTOR})+)$`);
const [DEFINITION, FORWARD_DEFINITION] = [0x1, 0x40];

/** Gives a sentence for each breach in a decoded index. */
export function breaches(index) {
  const found = [];
  const demand = (holds, breach) => holds || found.push(breach);
  const seen = new Set();
  const once = (what) => {
    demand(!seen.has(what), `repeated ${what}`);
    seen.add(what);
  };
  const symbolsOf = (informations) => new Set(informations.map(({ symbol }) => symbol));
  const external = symbolsOf(index.external_symbols);
  const internal = symbolsOf(index.documents.flatMap(({ symbols }) => symbols));

  // The linter takes documents in any order, so it can count only on the one at hand.
  const checkInformations = (informations, place) => {
    const here = symbolsOf(informations);
    for (const { symbol, relationships } of informations) {
      demand(SYMBOL.test(symbol), `malformed ${symbol}`);
      once(`information on ${symbol} in ${place}`);
      for (const to of relationships) {
        const what = `relationship of ${symbol} to ${to.symbol}`;
        once(what);
        demand(here.has(to.symbol) || external.has(to.symbol), `dangling ${what}`);
        const kinds = [to.is_definition, to.is_reference, to.is_implementation, to.is_type_definition];
        demand(kinds.includes(true), `empty ${what}`);
      }
    }
    return here;
  };

  checkInformations(index.external_symbols, "the external symbols");
  for (const symbol of external)
    demand(!internal.has(symbol) && !symbol.startsWith("local "), `wrongly external ${symbol}`);
  for (const { relative_path: path, symbols, occurrences } of index.documents) {
    demand(path, "nameless document");
    once(`document ${path}`);
    const here = checkInformations(symbols, path);
    for (const symbol of here) if (symbol.startsWith("local ")) once(symbol);
    for (const { symbol, range, symbol_roles: roles } of occurrences) {
      const what = `occurrence of ${symbol} at ${path}:${range}`;
      once(`${what} as ${roles}`);
      const known = symbol.startsWith("local ") ? [here] : [internal, external];
      demand(known.some((set) => set.has(symbol)), `undescribed ${what}`);
      demand(!(roles & DEFINITION && roles & FORWARD_DEFINITION), `forward and defining ${what}`);
    }
  }
  return found;
}
