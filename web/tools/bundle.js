// Usage: bundle.js PACKAGES OUTPUT DEPFILE. Bundles the page and writes it as C, for tickwood.http.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const [packages, output, depfile] = process.argv.slice(2);
const source = fileURLToPath(new URL("../src", import.meta.url));
const installed = createRequire(resolve(packages, "package.json"));
/** @type {typeof import("esbuild")} */
const esbuild = installed("esbuild");

const libraries = Object.keys(installed("./package.json").dependencies);
const { outputFiles, metafile } = esbuild.buildSync({
  entryPoints: [
    { out: "page", in: join(source, "main.js") },
    { out: "page", in: join(source, "page.css") },
    { out: "edit", in: join(source, "editor/main.jsx") },
    { out: "edit", in: join(source, "editor/editor.css") },
  ],
  // An alias is looked up from the working directory, and not from the source that imports it.
  absWorkingDir: resolve(packages),
  alias: Object.fromEntries(libraries.map((name) => [name, name])),
  jsx: "automatic",
  jsxImportSource: "preact",
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
  outdir: "page",
  target: "es2022",
});

const sources = Object.keys(metafile.inputs).map((path) => resolve(packages, path));

/** The licence of each package that is in the bundle. */
function notices() {
  const inPackage = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;
  const folders = sources.flatMap((path) => path.replaceAll("\\", "/").match(inPackage)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const name = folder.replace(/^.*\/node_modules\//, "");
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file to put in the page`);
    const licence = readFileSync(join(folder, file), "utf8").replaceAll("*/", "* /");
    return Buffer.from(`/* Includes ${name}.\n${licence}*/\n`);
  });
}

/** @param {string} name */
const bundled = (name) => outputFiles.filter((file) => file.path.endsWith(name))[0].contents;
const [html, editor, icon] = ["index.html", "editor/index.html", "icon.svg"].map((name) =>
  join(source, name),
);
const files = [
  { name: "/", type: "text/html", bytes: readFileSync(html) },
  { name: "/edit", type: "text/html", bytes: readFileSync(editor) },
  { name: "/icon.svg", type: "image/svg+xml", bytes: readFileSync(icon) },
  ...["page", "edit"].flatMap((name) => [
    {
      name: `/${name}.js`,
      type: "text/javascript",
      bytes: Buffer.concat([...notices(), bundled(`${name}.js`)]),
    },
    { name: `/${name}.css`, type: "text/css", bytes: bundled(`${name}.css`) },
  ]),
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
writeFileSync(join(output, "../licences.txt"), Buffer.concat(notices()));

/** @param {string} path */
const escaped = (path) => path.replace(/[ #]/g, "\\$&");
const inputs = [html, editor, icon, ...sources];
writeFileSync(depfile, `${escaped(output)}: ${inputs.map(escaped).join(" ")}\n`);
