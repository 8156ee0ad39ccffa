/** @import { PoolNode, Side } from "./types.js" */

/**
 * As `why` writes it: 0:12:05.25
 * @param {number} seconds
 * @param {number} decimals
 */
export function clockText(seconds, decimals = 0) {
  const unit = 10 ** decimals;
  const ticks = Math.floor(Math.max(0, seconds) * unit + 1e-6);
  const whole = Math.floor(ticks / unit);
  const sixties = [Math.floor(whole / 60) % 60, whole % 60].map((part) => String(part).padStart(2, "0"));
  const fraction = decimals ? `.${String(ticks % unit).padStart(decimals, "0")}` : "";
  return `${Math.floor(whole / 3600)}:${sixties.join(":")}${fraction}`;
}

/** @param {number} number */
export function amountText(number) {
  return number.toLocaleString("en", { maximumFractionDigits: number < 10 ? 1 : 0 });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${amountText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} mebibytes */
export function memoryText(mebibytes) {
  const power = mebibytes < 1024 ? 0 : mebibytes < 1024 ** 2 ? 1 : 2;
  return `${amountText(mebibytes / 1024 ** power)} ${"MGT"[power]}B`;
}

const ruler = document.createElement("canvas").getContext("2d");
const typeface = getComputedStyle(document.body).fontFamily;

/**
 * Cuts the text short where it would be wider than `width`.
 * @param {string} text
 * @param {number} width
 * @param {string} type The weight and size.
 */
export function fitted(text, width, type = "13px") {
  if (!ruler) {
    return text;
  }
  ruler.font = `${type} ${typeface}`;
  if (ruler.measureText(text).width <= width) {
    return text;
  }
  // Hosts differ at the end of their names as often as at the start.
  const letters = [...text];
  const keeping = (/** @type {number} */ count) =>
    `${letters.slice(0, Math.ceil(count / 2)).join("")}…${letters.slice(letters.length - (count >> 1)).join("")}`;
  let count = Math.min(letters.length - 1, Math.floor(width / 3));
  while (count > 1 && ruler.measureText(keeping(count)).width > width) {
    count--;
  }
  return keeping(count);
}

/**
 * The node's name without its domain, unless its realm has another that would then look the same.
 * @param {Side} side
 * @param {PoolNode} node
 */
export function shortName(side, node) {
  const [first] = node.name.split(".");
  const clashes = side.nodes.some(
    (other) => other.realm === node.realm && other.name !== node.name && other.name.startsWith(`${first}.`),
  );
  return `${clashes ? node.name : first}${node.machines > 1 ? ` +${node.machines - 1}` : ""}`;
}

/** @param {PoolNode} node */
export function nodeDescription(node) {
  const { name, machines, cores, hardware } = node;
  if (!machines) {
    return `${name}\n${node.daemons.join(", ")}`;
  }
  const who = machines > 1 ? `${name} and ${machines - 1} more` : name;
  const what = hardware ? `, ${memoryText(hardware.memory)}, ${hardware.mips} MIPS, ${hardware.opsys}` : "";
  return `${who}\n${counted(cores / machines, "core")}${what}${machines > 1 ? " each" : ""}`;
}

/**
 * Safe to paste into a shell.
 * @param {string[]} words
 */
export function commandLine(words) {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
