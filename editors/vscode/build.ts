// Bundles the extension into one file, beside the notices of the packages that went into it.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
  metafile: true,
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
const notices = [...packages].sort().map((dir) => {
  const licence = readdirSync(dir).find((name) => /^licen[cs]e/i.test(name));
  if (licence === undefined) {
    throw new Error(`${dir} has no licence file`);
  }
  return `${dir.replace(/^.*node_modules\//, "")}\n\n${readFileSync(`${dir}/${licence}`, "utf8")}`;
});
writeFileSync("dist/NOTICES.txt", notices.join("\n\n"));
