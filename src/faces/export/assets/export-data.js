// @ts-check
// Reads an exported site's data. A page from file:// may not fetch, so each file is a script that
// hands its content, as deflated JSON in base 64, to refscopeData.
/* exported exportData */
"use strict";

/**
 * @typedef {[id: string, name: string]} ExportLink
 * @typedef {[line: number, pieces: string[], roles: string[], ...beside: ExportLink[]]} ExportRow
 *   Every second piece of the line is bold. A remark on the basis stands among the roles.
 * @typedef {[path: string, page: string, generated: number, ...rows: ExportRow[]]} ExportGroup
 * @typedef {object} ExportList
 * @property {number} total
 * @property {ExportGroup[]} groups
 * @property {string} [title] if it is not the usual one
 * @property {number} [files] of a list of what the build skips
 * @property {string} [whole] the id of the name whose page has the results in its place
 *
 * @typedef {"definitions" | "bases" | "derived" | "overrides" | "overriders" | "declarations"
 *   | "references" | "other-definitions" | "other-declarations" | "by-name"} ExportListName
 * @typedef {[count: number, unit: string]} ExportMeasure
 * @typedef {[path: string, page: string, line: number]} ExportPlace
 * @typedef {[id: string, scopes: string, name: string, uses: number, shard: number, kind: string,
 *   ...bases: string[]]} ExportName
 *
 * @typedef {object} ExportFacts A symbol has `kind`, and a token has `count`.
 * @property {string} [name]
 * @property {string} [kind]
 * @property {string} [basis] "guessed" or "by name"
 * @property {string} [signature]
 * @property {string} [doc]
 * @property {string} [value]
 * @property {ExportMeasure} [size]
 * @property {ExportMeasure} [offset]
 * @property {boolean} [unreferenced]
 * @property {string} [doubt]
 * @property {ExportPlace} [doubtPlace]
 * @property {number} [count]
 * @property {ExportLink[]} [homeless]
 * @typedef {ExportFacts & Partial<Record<ExportListName, ExportList>>} ExportRecord
 */

const exportData = (() => {
  const settings = document.getElementById("drawn")?.dataset ?? {};

  /** @type {Map<string, string>} what has arrived, and is not yet unpacked */
  const arrived = new Map();
  Object.assign(window, { refscopeData: arrived.set.bind(arrived) });

  /** @param {string} name */
  function runScript(name) {
    const script = document.createElement("script");
    script.src = `data/${name}.js?version=${settings.version}`;
    return new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    }).then(() => script.remove());
  }

  /** @param {string} packed */
  function unpack(packed) {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(json).json();
  }

  /** @param {string} name */
  async function load(name) {
    await runScript(name);
    const packed = arrived.get(name);
    if (packed === undefined) throw new Error(`data/${name}.js did not load.`);
    arrived.delete(name);
    return unpack(packed);
  }

  /** @type {Map<string, ReturnType<typeof load>>} */
  const loaded = new Map();

  /** @param {string} name */
  function loadOnce(name) {
    const content = loaded.get(name) ?? load(name);
    loaded.set(name, content);
    return content;
  }

  /**
   * @param {string} id
   * @returns {Promise<number | undefined>}
   */
  async function shardOf(id) {
    if (!/^[0-9a-f]{16}$/.test(id)) return undefined;
    const directory = (BigInt(`0x${id.slice(0, 8)}`) * BigInt(settings.directories ?? 0)) >> 32n;
    return (await loadOnce(`ids/${directory}`))[id];
  }

  /**
   * @param {string} id
   * @param {number} [shard] spares a look in the directory
   * @returns {Promise<ExportRecord | undefined>}
   */
  async function record(id, shard) {
    shard ??= await shardOf(id);
    return shard === undefined ? undefined : (await loadOnce(`symbols/${shard}`))[id];
  }

  /**
   * A page of a list after the first, which its record holds.
   * @param {string} id
   * @param {ExportListName} list
   * @param {number} page
   * @returns {Promise<ExportGroup[]>}
   */
  function laterPage(id, list, page) {
    return load(`pages/${id}-${list}-${page}`);
  }

  /**
   * All the names that a search chooses from. A few of their lists are on their way at a time.
   * @returns {Promise<ExportName[]>}
   */
  async function names() {
    /** @type {ExportName[][]} */
    const lists = [];
    let next = 0;
    const work = async () => {
      while (next < Number(settings.nameLists)) lists.push(await load(`names/${next++}`));
    };
    await Promise.all([work(), work(), work(), work()]);
    return lists.flat();
  }

  return { record, laterPage, names };
})();
