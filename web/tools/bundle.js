// Usage: bundle.js PACKAGES OUTPUT DEPFILE. Bundles the page and writes it as C, for tickwood.http.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const [packages, output, depfile] = process.argv.slice(2);
const modules = resolve(packages, "node_modules");
const source = fileURLToPath(new URL("../src", import.meta.url));
const installed = createRequire(resolve(packages, "package.json"));
/** @type {typeof import("esbuild")} */
const esbuild = installed("esbuild");

const licence = readFileSync(join(modules, "d3-hierarchy", "LICENSE"), "utf8");
const { outputFiles, metafile } = esbuild.buildSync({
  entryPoints: [join(source, "main.js"), join(source, "page.css")],
  alias: { "d3-hierarchy": installed.resolve("d3-hierarchy") },
  banner: { js: `/* Includes d3-hierarchy.\n${licence}*/` },
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
  outdir: "page",
  target: "es2022",
});

/** @param {string} extension */
const bundled = (extension) =>
  outputFiles.filter((file) => file.path.endsWith(extension))[0].contents;
const [html, icon] = [join(source, "index.html"), join(source, "icon.svg")];
const files = [
  { name: "/", type: "text/html", bytes: readFileSync(html) },
  { name: "/icon.svg", type: "image/svg+xml", bytes: readFileSync(icon) },
  { name: "/page.js", type: "text/javascript", bytes: bundled(".js") },
  { name: "/page.css", type: "text/css", bytes: bundled(".css") },
];

const lines = [
  "/* Generated from web/src. */",
  '#include "page.h"',
  ...files.map(({ bytes }, i) => `static const unsigned char file${i}[] = {${bytes.join()}};`),
  "const twh_file twh_page_files[] = {",
  ...files.map(
    ({ name, type }, i) => `{"${name}", "${type}; charset=utf-8", file${i}, sizeof file${i}},`,
  ),
  "{0}};\n",
];
writeFileSync(output, lines.join("\n"));

/** @param {string} path */
const escaped = (path) => path.replace(/[ #]/g, "\\$&");
const inputs = [html, icon, ...Object.keys(metafile.inputs)].map((path) => resolve(path));
writeFileSync(depfile, `${escaped(output)}: ${inputs.map(escaped).join(" ")}\n`);
